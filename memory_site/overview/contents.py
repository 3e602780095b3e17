"""What a project holds across every app: counting it, and clearing it."""

from collections.abc import Sequence
from typing import Any

from django.db.models import Count, QuerySet

from learners.actions.erase import erase_every_learner
from learners.kinds import RECORD_KINDS
from memory_site.lib.database import size_in_bytes
from projects.actions.history import erase_rows
from projects.actions.projects import require_confirmation
from projects.actor import Actor
from projects.gate import gate
from projects.models import Kind, Memory, Message, Project
from reviews.actions.erase import erase
from reviews.models import OUTPUT, Chunk

_REVIEWED: dict[str, str] = {"notes": Kind.NOTE, "snippets": Kind.SNIPPET, "fixes": Kind.FIX, "chunks": OUTPUT}
_HISTORY = ["conversations", "builds", "workflow_nodes", "state"]  # each is a related name of Project
CLEARABLE = [*_REVIEWED, *_HISTORY, "learners"]
LEARNER_RECORDS = {name.replace("-", "_"): kind.model for name, kind in RECORD_KINDS.items()}


def statistics(project: Project) -> dict[str, Any]:
    """Counts take in every status; `by_status` breaks them down."""
    by_status: dict[str, dict[str, int]] = {}
    for name, kind in _REVIEWED.items():
        rows: QuerySet[Any] = (
            project.chunks.all() if kind == OUTPUT else Memory.objects.filter(project=project, kind=kind)
        )
        by_status[name] = dict(rows.values_list("status").annotate(Count("id")))
    return {
        **{name: sum(counts.values()) for name, counts in by_status.items()},
        **{name: getattr(project, name).count() for name in _HISTORY},
        "messages": Message.objects.filter(project=project).count(),
        "workflows": project.workflow_nodes.values("workflow").distinct().count(),
        "learners": project.learners.count(),
        **{name: model.objects.filter(project=project).count() for name, model in LEARNER_RECORDS.items()},
        "events": project.event_count,
        "by_status": by_status,
        "database_bytes": size_in_bytes(),
    }


def clear(*, actor: Actor, confirm: str, kinds: Sequence[str] = CLEARABLE) -> dict[str, int]:
    """Erase everything of these kinds. Members, keys and the audit log stay."""
    actor.must_own()
    project = actor.project
    require_confirmation(project, confirm)
    counts = {}
    with project.writing():
        for name in dict.fromkeys(kinds):
            if name in _REVIEWED:
                counts[name] = erase(actor, Chunk.objects.filter(project=project, kind=_REVIEWED[name]))
            elif name == "learners":
                counts[name] = erase_every_learner(actor)
            else:
                counts[name] = erase_rows(actor, getattr(project, name).all())
        if set(kinds) == set(CLEARABLE):  # so that a store can be imported afresh
            project.imported_rows.all().delete()
        gate().record(actor, "project.cleared", **counts)
    return counts
