"""Narrowing lists of chunks and events, for pages and the API alike."""

from typing import Any

from django.db.models import Q, QuerySet

from memory_site.lib import limits
from memory_site.lib.api.paging import fetched_if_few
from memory_site.lib.api.serializers import Choice, Query, Text, Time
from memory_site.lib.text import fold
from reviews.models import Chunk, Event, Status, Uncertainty
from reviews.models.chunks import KINDS

MOST_WORDS = 10


class ChunkFilter(Query):
    status = Choice(Status.values)
    kind = Choice(KINDS)
    file_path = Text(limits.PATH)
    key = Text()
    agent = Text()
    session_id = Text()
    uncertainty = Choice(Uncertainty.values)
    q = Text(help_text="Words that its text, label, key or path must contain. For members only.")


def filter_chunks(chunks: QuerySet[Chunk], q: str = "", **exact: Any) -> QuerySet[Chunk]:
    for word in q.split()[:MOST_WORDS]:
        names = Q(label__icontains=word) | Q(key__icontains=word) | Q(file_path__icontains=word)
        chunks = chunks.filter(names | Q(latest__folded__contains=fold(word)))
    chunks = chunks.filter(**exact)
    return fetched_if_few(chunks) if q or exact.keys() & {"file_path", "agent"} else chunks


class EventFilter(Query):
    action = Text(help_text="An action such as `chunk.approved`, or a family such as `chunk`.")
    actor = Text(help_text="The name of a person or agent.")
    since = Time(source="created_at__gte")
    until = Time(source="created_at__lt")


def filter_events(events: QuerySet[Event], action: str = "", actor: str = "", **times: Any) -> QuerySet[Event]:
    if "." in action:
        events = events.filter(action=action)
    elif action:
        after = action[:-1] + chr(min(ord(action[-1]) + 1, ord("z")))  # unlike a prefix, a range uses the index
        events = events.filter(action__range=(action, after), action__startswith=f"{action}.")
    if actor:
        events = events.filter(actor__in=[f"{kind}:{actor}" for kind in ("user", "agent", "system")])
    return events.filter(**times)
