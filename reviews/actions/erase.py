"""Deleting text for good. The chain keeps its digests and still verifies."""

from collections.abc import Sequence

from django.db.models import QuerySet

from projects.actor import Actor
from projects.models import Memory
from reviews.audit.log import Log
from reviews.models import Chunk

BATCH = 500


def erase_chunks(*, actor: Actor, ids: Sequence[int]) -> int:
    actor.must_own()
    with actor.project.writing():
        return erase(actor, Chunk.objects.filter(project=actor.project, pk__in=ids))


def erase(actor: Actor, chunks: QuerySet[Chunk]) -> int:
    """Call it while holding the project's lock."""
    count = 0
    while batch := list(chunks.select_related("latest", "approved", "memory")[:BATCH]):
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
