"""Events that clients add to a chunk's history. They change nothing else."""

from memory_site.lib.errors import Invalid, NotFound
from memory_site.lib.redaction import credentials_in
from memory_site.lib.types import JSON
from projects.actor import Actor
from reviews.audit.log import Log
from reviews.models import Event
from reviews.visibility import visible_chunks


def add_event(*, actor: Actor, chunk_id: int, action: str, payload: JSON = None) -> Event:
    if credentials_in(action):
        raise Invalid("A name cannot contain a credential.", field="action")
    return _annotate(actor, [chunk_id], f"custom.{action}", payload)[0]


def add_comment(*, actor: Actor, chunk_id: int, comment: str) -> Event:
    return _annotate(actor, [chunk_id], "chunk.commented", {"comment": comment})[0]


def record_saveback(*, actor: Actor, chunks: list[int], status: str, **payload: JSON) -> list[Event]:
    return _annotate(actor, chunks, f"saveback.{status}", payload)


def _annotate(actor: Actor, ids: list[int], action: str, payload: JSON) -> list[Event]:
    actor.must_write()
    payload = actor.project.scrub({"payload": payload})["payload"]
    with actor.project.writing():
        chunks = visible_chunks(actor).select_related("latest", "approved", "memory").in_bulk(ids)
        if missing := [pk for pk in ids if pk not in chunks]:
            raise NotFound(f"There is no chunk {missing[0]}.")
        log = Log(actor)
        events = [log.append(action, chunks[pk], detail=payload) for pk in dict.fromkeys(ids)]
        log.save()
    return events
