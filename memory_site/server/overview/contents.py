"""What a project holds across every app: counting it, and clearing it."""

from collections.abc import Sequence
from typing import Any

from django.db.models import Sum

from learners.actions.erase import erase_every_learner
from learners.kinds import RECORD_KINDS
from learners.models import Learner
from memory_site.lib.database import size_in_bytes
from projects.actions.history import erase_rows
from projects.actions.projects import require_confirmation
from projects.actor import Actor
from projects.audit import record_event
from projects.models import Build, ClientState, Conversation, Kind, Memory, Message, Project, WorkflowNode
from projects.tallies import counts_of
from reviews.actions.erase import erase
from reviews.models import OUTPUT, Chunk

_REVIEWED: dict[str, str] = {"notes": Kind.NOTE, "snippets": Kind.SNIPPET, "fixes": Kind.FIX, "chunks": OUTPUT}
_HISTORY: dict[str, type[Conversation | Build | WorkflowNode | ClientState]] = {
    "conversations": Conversation,
    "builds": Build,
    "workflow_nodes": WorkflowNode,
    "state": ClientState,
}
CLEARABLE = [*_REVIEWED, *_HISTORY, "learners"]
COUNTED = _HISTORY | {"messages": Message, "learners": Learner}
COUNTED |= {name.replace("-", "_"): kind.model for name, kind in RECORD_KINDS.items()}


def statistics(project: Project) -> dict[str, Any]:
    """Count what the project holds. Counts take in every status; `by_status` breaks them down."""
    by_status = {
        name: counts_of(Chunk, [project]) if kind == OUTPUT else counts_of(Memory, [project], "subpart", part=kind)
        for name, kind in _REVIEWED.items()
    }
    totals = dict(project.tallies.values_list("source").annotate(Sum("count")))
    return {
        **{name: sum(counts.values()) for name, counts in by_status.items()},
        **{name: totals.get(model._meta.db_table, 0) for name, model in COUNTED.items()},
        "workflows": project.tallies.filter(source=WorkflowNode._meta.db_table).count(),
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
                counts[name] = erase_rows(actor, _HISTORY[name].objects.filter(project=project))
        if set(kinds) == set(CLEARABLE):  # so that a store can be imported afresh
            project.imported_rows.all().delete()
        record_event(actor, "project.cleared", **counts)
    return counts
