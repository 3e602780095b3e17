"""Reviews that were made in another program. Their events carry the original times and an import's name."""

import re
from collections.abc import Sequence
from dataclasses import replace

from django.utils import timezone

from memory_site.lib.errors import Conflict
from memory_site.lib.types import Values
from projects.actor import Actor
from projects.models import Role
from reviews.actions.submit import Submitter
from reviews.audit.log import Log
from reviews.changes import Changes, chunks_to_change
from reviews.models import OUTPUT, Chunk, Verdict
from reviews.status import is_answered

_VERDICTS = {"approved": Verdict.APPROVE, "rejected": Verdict.REJECT}


def import_reviews(*, actor: Actor, items: Sequence[Values]) -> None:
    """Import reviews. A new one keeps its status. A changed one is pending, and never undoes a decision made here."""
    project, now = actor.project, timezone.now()
    contents = [project.scrub(item["chunk"]) for item in items]
    with project.writing():
        changes = Changes(replace(actor, role=Role.REVIEWER))
        submitter = Submitter(changes, contents)
        for item, content in zip(items, contents, strict=True):
            known = submitter.chunks.get((content["file_path"], content["key"]))
            if item["is_changed"] and known is None:
                raise Conflict("it was erased here")
            changes.log.now = item["updated_at" if known else "created_at"] or now
            chunk, created = submitter.submit(content)
            if created and (verdict := _VERDICTS.get(item["status"])) and is_answered(chunk):
                changes.log.now = item["reviewed_at"] or item["updated_at"] or now
                changes.decide(chunk, verdict)
            elif chunk.reviewed_by == actor.identity and chunk.status != item["status"]:
                changes.revise(chunk, chunk.latest.content)
            changes.log.now = item["updated_at"] or now
            changes.record("chunk.imported", chunk, detail=project.scrub(item["as_stored"]))
        changes.save()


def import_events(*, actor: Actor, items: Sequence[Values]) -> None:
    project, now = actor.project, timezone.now()
    with project.writing():
        paths, keys = ({item[name] for item in items} for name in ("file_path", "key"))
        found = (
            chunks_to_change(project).filter(kind=OUTPUT, file_path__in=paths, key__in=keys).select_related("approved")
        )
        chunks: dict[tuple[str, str], Chunk] = {(chunk.file_path, chunk.key): chunk for chunk in found}
        log = Log(actor)
        for item in map(project.scrub, items):
            if (chunk := chunks.get((item["file_path"], item["key"]))) is None:
                raise Conflict("its chunk was skipped or erased")
            log.now = item["at"] or now
            log.append("imported." + re.sub(r"[^\w.:-]", "_", item["type"])[:80], chunk, detail=item["payload"])
        log.save()
