"""A decision or an edit binds to what was on the screen: the revision, and the decisions so far."""

from collections import defaultdict
from collections.abc import Iterable
from uuid import UUID

from memory_site.lib.errors import Conflict
from memory_site.lib.text import headline
from projects.actor import Actor, name_of
from projects.gate import Shown
from projects.models import Project
from reviews.audit.wording import describe
from reviews.changes import Changes
from reviews.models import Chunk, Event
from reviews.models.decisions import ACTION

MOVES = {*ACTION.values(), "chunk.undone", "memory.superseded", "memory.reinstated"}
MAX_NAMED = 3


class Stale(Conflict):
    """The review has moved on since the reviewer saw it."""


def moves_since(project: Project, chunks: Iterable[Chunk], as_of: int) -> dict[UUID | None, list[Event]]:
    """Return the events that changed each chunk's status or label after a place in the log, by the chunk's uid."""
    events = Event.objects.filter(project=project, subject__in=[chunk.uid for chunk in chunks], seq__gt=as_of)
    moves = defaultdict(list)
    # Filtered and sorted here, so that SQLite keeps to the index on the subject.
    for event in sorted(events.select_related("detail"), key=lambda event: event.seq):
        if event.action in MOVES or event.changes_label:
            moves[event.subject].append(event)
    return moves


def must_be_as_shown(
    changes: Changes, chunk: Chunk, shown: Shown, *, replaces: str | None = None, moves: list[Event] | None = None
) -> None:
    """Refuse if the chunk, or the memory that it replaces, has moved on. Pass `moves` if they are loaded already."""
    news = []
    if shown.as_of is not None:
        project = changes.actor.project
        if moves is None:
            moves = moves_since(project, [chunk], shown.as_of)[chunk.uid]
        if moves := [event for event in moves if event.seq > shown.as_of]:
            news.append(f"Since you opened it, {'; '.join(map(_told, moves[-MAX_NAMED:]))}.")
        for other in changes.line_from(replaces or chunk.latest.content.get("supersedes"), until=chunk):
            if changes.has_changed(other) or moves_since(project, [other], shown.as_of):
                news.append(f"The {other.memory} that this would replace has changed since you opened it.")
                break
    if shown.revision != chunk.latest.number:
        news.append(f"Revision {chunk.latest.number} is the latest. Read it before deciding.")
    if news:
        raise Stale(" ".join(news), field="revision")


def news_since(actor: Actor, chunk: Chunk, shown: Shown) -> Stale | None:
    """Return what has happened to the chunk since it was shown, if anything has."""
    try:
        must_be_as_shown(Changes(actor), chunk, shown)
    except Stale as stale:
        return stale
    return None


def _told(event: Event) -> str:
    comment = (event.payload or {}).get("comment")
    return f"{name_of(event.actor)} {describe(event)}" + (f" (“{headline(comment)}”)" if comment else "")
