"""Narrowing lists of chunks and events, for pages and the API alike."""

import re
from collections.abc import Iterable

from django.db.models import Exists, OuterRef, Q, QuerySet

from memory_site.lib import limits
from memory_site.lib.api.paging import fetched_if_few
from memory_site.lib.api.serializers import AnyCaseChoiceField, QuerySerializer, TextField, UTCDateTimeField
from memory_site.lib.database import distinct_values
from memory_site.lib.text import fold
from projects.actor import name_of
from projects.models import Kind, Project
from reviews.models import Chunk, Event, Revision, Status, Uncertainty
from reviews.models.chunks import KINDS

MAX_WORDS = 10
MAX_NAMES = 500
_NUMBERED = re.compile(r"(?:(chunk|note|snippet|fix) *|#)?([0-9]{1,15})")


class ChunkFilter(QuerySerializer):
    status = AnyCaseChoiceField(Status.values)
    kind = AnyCaseChoiceField(KINDS)
    file_path = TextField(limits.MAX_PATH_LENGTH)
    key = TextField()
    agent = TextField(help_text="In any letter case.")
    session_id = TextField()
    uncertainty = AnyCaseChoiceField(Uncertainty.values)
    q = TextField(help_text="Words that its text, label, key or path must contain. For members only.")


def agent_names(projects: Iterable[int]) -> list[str]:
    return sorted({name for pk in projects for name in distinct_values(Chunk, "agent", pk, MAX_NAMES)}, key=fold)


def filter_chunks(
    chunks: QuerySet[Chunk], projects: Iterable[int], q: str = "", agent: str | None = None, **exact: object
) -> QuerySet[Chunk]:
    for word in q.split()[:MAX_WORDS]:
        names = Q(label__icontains=word) | Q(key__icontains=word) | Q(file_path__icontains=word)
        # While a change awaits review, the text in use is that of an earlier revision.
        in_use = Exists(Revision.objects.filter(pk=OuterRef("approved"), folded__contains=fold(word)))
        chunks = chunks.filter(names | Q(latest__folded__contains=fold(word)) | (~Q(status=Status.APPROVED) & in_use))
    if agent is not None:
        # Listing the spellings keeps to the index, which a comparison that ignores case could not.
        alike = [name for name in agent_names(projects) if fold(name) == fold(agent.strip())]
        chunks = chunks.filter(agent__in={agent, *alike})
    chunks = chunks.filter(**exact)
    return fetched_if_few(chunks) if q or agent or "file_path" in exact else chunks


class EventFilter(QuerySerializer):
    action = TextField(help_text="An action such as `chunk.approved`, or a family such as `chunk`.")
    actor = TextField(help_text="The name of a person or agent, in any letter case.")
    since = UTCDateTimeField(source="created_at__gte")
    until = UTCDateTimeField(source="created_at__lt")


def actors_in_log(project: Project) -> list[str]:
    return distinct_values(Event, "actor", project.pk, MAX_NAMES)


def filter_events(
    events: QuerySet[Event], project: Project, action: str = "", actor: str = "", **times: object
) -> QuerySet[Event]:
    if "." in action:
        events = events.filter(action=action)
    elif action:
        after = action[:-1] + chr(min(ord(action[-1]) + 1, ord("z")))  # unlike a prefix, a range uses the index
        events = events.filter(action__range=(action, after), action__startswith=f"{action}.")
    if actor:
        alike = [each for each in actors_in_log(project) if fold(name_of(each)) == fold(actor.strip())]
        events = events.filter(actor__in={*alike, *(f"{kind}:{actor}" for kind in ("user", "agent", "system"))})
    return events.filter(**times)


def about_chunks(events: QuerySet[Event], project: Project, words: str) -> QuerySet[Event]:
    """Keep the events of a chunk given by its number, or of those with the words in a name or in any revision."""
    chunks = Chunk.objects.filter(project=project)
    matching = chunks
    for word in words.split()[:MAX_WORDS]:
        names = Q(label__icontains=word) | Q(key__icontains=word) | Q(file_path__icontains=word)
        matching = matching.filter(
            names | Exists(Revision.objects.filter(chunk=OuterRef("pk"), folded__contains=fold(word)))
        )
    if numbered := _NUMBERED.fullmatch(words.strip().lower()):
        kind, number = numbered[1], int(numbered[2])
        named = chunks.filter(kind=kind, memory=number) if kind in Kind.values else chunks.filter(pk=number)
        matching = named if named.exists() else matching
    return events.filter(subject__in=matching.values("uid"))
