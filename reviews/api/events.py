"""The audit log."""

from collections.abc import Sequence
from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from memory_site.lib.api.paging import ListQuery
from memory_site.lib.api.serializers import QuerySerializer, TextField
from memory_site.lib.types import Values
from projects.api.base import Endpoint, ListEndpoint
from reviews.actions.annotate import add_comment, add_event, record_saveback
from reviews.api.serializers import EventSerializer, VerificationSerializer
from reviews.audit.checkpoints import Checkpoint
from reviews.audit.verify import verify
from reviews.filters import EventFilter, filter_events
from reviews.inputs import ChunkCommentSerializer, EventInputSerializer, SavebackInputSerializer
from reviews.models import Event
from reviews.visibility import RevisionVisibility, chunks_of, feedback, visible_chunk, visible_events


class EventQuery(EventFilter, ListQuery):
    pass


class Events(ListEndpoint):
    """The project's events in order. An agent gets those of the chunks that it may see."""

    queryset = Event.objects.none()
    serializer_class = EventSerializer
    query_class = EventQuery
    cursor_field = "seq"
    selective_filters: tuple[str, ...] = ("action", "actor", "created_at__gte", "created_at__lt")

    def get_queryset(self) -> QuerySet[Event]:
        return visible_events(self.actor)

    def apply_filters(self, rows: QuerySet[Event], **filters: Any) -> QuerySet[Event]:
        return filter_events(rows, self.actor.project, **filters)

    def serialize(self, rows: Sequence[Any]) -> list[Values]:
        chunks = chunks_of(self.actor, rows)
        visibility = RevisionVisibility(self.actor, list(chunks.values()))
        for event in rows:
            chunk = chunks.get(event.subject)
            event.chunk_id = chunk and chunk.pk
            event.readable_payload = event.payload if chunk and visibility.can_read_detail(chunk, event) else None
        return super().serialize(rows)


class ChunkEvents(Events):
    """One chunk's history."""

    input_class = EventInputSerializer

    def get_queryset(self) -> QuerySet[Event]:
        return super().get_queryset().filter(subject=visible_chunk(self.actor, self.kwargs["pk"]).uid)

    @extend_schema(responses={201: EventSerializer})
    def add(self, request: Request, pk: int, **kwargs: object) -> Response:
        """Add to the chunk's history."""
        return Response(self.with_redactions(self.serialize([self.append(pk)])[0], request.data), 201)

    def append(self, pk: int) -> Event:
        return add_event(actor=self.actor, chunk_id=pk, **self.get_validated_data())


class Comments(ChunkEvents):
    """Comments on a chunk. They decide nothing."""

    input_class = ChunkCommentSerializer  # type: ignore[assignment]

    def get_queryset(self) -> QuerySet[Event]:
        return super().get_queryset().filter(action="chunk.commented")

    def append(self, pk: int) -> Event:
        return add_comment(actor=self.actor, chunk_id=pk, **self.get_validated_data())


class Feedback(Events):
    """People's decisions and comments on the chunks that you submitted."""

    cursor_field = "feedback_seq"
    selective_filters = ()

    def get_queryset(self) -> QuerySet[Event]:
        return feedback(self.actor)


class Savebacks(Events):
    input_class = SavebackInputSerializer
    pagination_class = None

    @extend_schema(responses={201: EventSerializer(many=True)})
    def add(self, request: Request, **kwargs: object) -> Response:
        """Record that chunks were written back to their document."""
        return Response(self.serialize(record_saveback(actor=self.actor, **self.get_validated_data())), 201)


class VerifyQuery(QuerySerializer):
    checkpoint = TextField(help_text="An earlier checkpoint that the chain must still contain.")


class Verification(Endpoint):
    serializer_class = VerificationSerializer
    query_class = VerifyQuery

    def check(self, request: Request, **kwargs: object) -> Response:
        """Verify the chain, and every revision and status against it."""
        self.actor.must_be_person()
        marks = [Checkpoint.parse(text) for text in self.query.values() if text]
        return self.respond(verify(self.actor.project, marks))
