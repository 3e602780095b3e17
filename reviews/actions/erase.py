"""Deleting text for good. The chain keeps its digests and still verifies."""

from collections.abc import Sequence

from django.db.models import QuerySet

from projects.actor import Actor
from projects.models import Kind, Memory, MemoryStatus
from reviews.actions.promote import kept_from
from reviews.audit.log import Log
from reviews.changes import Changes, memory_of
from reviews.models import Chunk, Verdict

BATCH_SIZE = 500


def erase_chunks(*, actor: Actor, ids: Sequence[int], spare_kept: bool = False) -> int:
    """Erase chunks, with the snippets and fixes that were kept from them."""
    actor.must_own()
    with actor.project.writing():
        chunks = Chunk.objects.filter(project=actor.project)
        kept = [] if spare_kept else kept_from(chunks.filter(pk__in=ids)).values_list("chunk", flat=True)
        return erase(actor, chunks.filter(pk__in=[*ids, *kept]))


def erase(actor: Actor, chunks: QuerySet[Chunk]) -> int:
    actor.project.assert_locked()
    _release_replaced(actor, chunks)
    count = 0
    while batch := list(chunks.select_related("latest", "approved", "memory")[:BATCH_SIZE]):
        log = Log(actor)
        for chunk in batch:
            log.append("chunk.erased", chunk)
        log.save()
        Chunk.objects.filter(pk__in=[chunk.pk for chunk in batch]).delete()
        if memories := [chunk.memory_id for chunk in batch if chunk.memory_id]:
            Memory.objects.filter(pk__in=memories).delete()
            actor.project.note_deletion()
        count += len(batch)
    actor.project.forget_copies()
    return count


def _release_replaced(actor: Actor, erased: QuerySet[Chunk]) -> None:
    """Pass what an erased memory replaced to its own replacement, or else revoke it so that it can be edited."""
    changes, uids = Changes(actor), erased.values("uid")
    superseded = Memory.objects.filter(project=actor.project, kind__in=Kind.values, status=MemoryStatus.SUPERSEDED)
    for pk in superseded.filter(superseded_by__in=uids).exclude(uid__in=uids).values_list("id", flat=True):
        chunk = changes.load(memory=pk)
        line = changes.line_from(memory_of(chunk).superseded_by)
        if heir := next((each for each in line if not erased.filter(pk=each.pk).exists()), None):
            changes.set_replacement(chunk, heir.uid)
        else:
            memory_of(chunk).superseded_by = None
            changes.decide(chunk, Verdict.REVOKE, "The memory that replaced it was erased.")
    changes.save()
