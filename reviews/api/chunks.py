"""Chunks, with their revisions and decisions."""

from collections.abc import Sequence
from typing import Any

from django.db.models import Q, QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from memory_site.lib.api.paging import ListQuery
from memory_site.lib.api.serializers import QuerySerializer, cached_serializer, validated
from memory_site.lib.errors import Invalid
from memory_site.lib.types import Values
from projects.api.base import CollectionEndpoint, ListEndpoint
from reviews.actions.claim import claim_next
from reviews.actions.decide import decide, undo
from reviews.actions.erase import erase_chunks
from reviews.actions.promote import promote
from reviews.actions.submit import submit_chunks
from reviews.api.serializers import (
    ChunkSerializer,
    DecisionSerializer,
    PromotedSerializer,
    RevisionSerializer,
    chunk_values,
)
from reviews.filters import ChunkFilter, filter_chunks
from reviews.inputs import (
    ChunkInputSerializer,
    ChunkUpdateSerializer,
    ClaimSerializer,
    DecisionInputSerializer,
    PromotionSerializer,
    SpareKeptSerializer,
    UndoSerializer,
)
from reviews.models import OUTPUT, Chunk, Decision, Revision
from reviews.models.chunks import prefetch_endorsements
from reviews.visibility import RevisionVisibility, visible_chunk, visible_chunks


class ChunkQuery(ChunkFilter, ListQuery):
    pass


class EraseQuery(QuerySerializer, SpareKeptSerializer):
    pass


class Chunks(CollectionEndpoint):
    """Output under review. Posting upserts on `file_path` and `key`; changed content is a new revision."""

    queryset = Chunk.objects.none()
    serializer_class = ChunkSerializer
    input_class = ChunkInputSerializer
    query_class = ChunkQuery

    def get_query_class(self) -> type[QuerySerializer]:
        return EraseQuery if self.action == "destroy" else super().get_query_class()

    def get_queryset(self) -> QuerySet[Chunk]:
        chunks = visible_chunks(self.actor).select_related("latest__run")
        return chunks.defer("latest__folded", "latest__run__artifact") if self.action == "list" else chunks

    def apply_filters(self, rows: QuerySet[Chunk], **filters: Any) -> QuerySet[Chunk]:
        if filters.get("q"):
            self.actor.must_be_person()  # a search could spell out text that an agent may not read
        return filter_chunks(rows, [self.actor.project.pk], **filters)

    def serialize(self, rows: Sequence[Chunk]) -> list[Values]:
        visibility = RevisionVisibility(self.actor, rows)
        prefetch_endorsements(rows)
        return super().serialize(
            [chunk_values(chunk, visibility, with_artifact=self.action != "list") for chunk in rows]
        )

    def perform_create(self, items: list[Values]) -> tuple[list[Values], bool]:
        return self.upserted(submit_chunks(actor=self.actor, items=items))

    @extend_schema(request=ChunkUpdateSerializer)
    def partial_update(self, request: Request, **kwargs: object) -> Response:
        """Store an artifact or an execution result, or change content. Fields left out are kept."""
        chunk, changes = self.get_object(), validated(ChunkUpdateSerializer, request.data)
        if chunk.kind != OUTPUT:
            raise Invalid(f"This chunk is the review of a {chunk.kind}. Change the {chunk.kind} instead.")
        item = changes | {"file_path": chunk.file_path, "key": chunk.key}
        [answer], _ = self.upserted(submit_chunks(actor=self.actor, items=[item], by_id=True))
        return Response(self.with_redactions(answer, changes))

    def destroy(self, request: Request, **kwargs: object) -> Response:
        """Erase every revision's text for good, with the snippets and fixes kept from it. Owners only."""
        erase_chunks(actor=self.actor, ids=[self.get_object().pk], **self.query)
        return Response(status=204)

    @extend_schema(responses={200: ChunkSerializer, 204: None})
    @action(["POST"], detail=False, input_class=ClaimSerializer)
    def next(self, request: Request, **kwargs: object) -> Response:
        """Claim your next pending chunk for ten minutes."""
        chunk = claim_next(actor=self.actor, **self.get_validated_data())
        return self.respond(chunk) if chunk else Response(status=204)

    @action(["POST"], detail=True, input_class=UndoSerializer)
    def undo(self, request: Request, pk: int, **kwargs: object) -> Response:
        """Take back your last decision on the chunk."""
        return self.respond(undo(actor=self.actor, chunk_id=pk, **self.get_validated_data()))

    @extend_schema(responses={200: PromotedSerializer})
    @action(["POST"], detail=True, input_class=PromotionSerializer)
    def promote(self, request: Request, pk: int, **kwargs: object) -> Response:
        """Keep approved code as a snippet, or a corrected error as a fix."""
        return Response(PromotedSerializer(promote(actor=self.actor, chunk_id=pk, **self.get_validated_data())).data)


class Decisions(ListEndpoint):
    """A chunk's decisions, undone ones included. For members."""

    queryset = Decision.objects.none()
    serializer_class = DecisionSerializer
    input_class = DecisionInputSerializer

    def get_queryset(self) -> QuerySet[Decision]:
        self.actor.must_be_person()
        return visible_chunk(self.actor, self.kwargs["pk"]).decisions.select_related("revision")

    @extend_schema(responses={200: ChunkSerializer, 201: ChunkSerializer})
    def decide(self, request: Request, pk: int, **kwargs: object) -> Response:
        """Decide on the revision that you read; 409 if a newer one has arrived."""
        chunk, recorded = decide(actor=self.actor, chunk_id=pk, **self.get_validated_data())
        values = chunk_values(chunk, RevisionVisibility(self.actor, []), with_artifact=True)
        answer = self.with_redactions(cached_serializer(ChunkSerializer).to_representation(values), request.data)
        return Response(answer, 201 if recorded else 200)


class Revisions(ListEndpoint):
    """The revisions of a chunk that you may read."""

    queryset = Revision.objects.none()
    serializer_class = RevisionSerializer
    cursor_field = "number"

    def get_queryset(self) -> QuerySet[Revision]:
        chunk = visible_chunk(self.actor, self.kwargs["pk"])
        if not self.actor.is_agent:
            return chunk.revisions.all()
        visibility = RevisionVisibility(self.actor, [chunk])
        shown = visibility.revision(chunk)
        return chunk.revisions.filter(
            Q(number__in=visibility.sent[chunk.uid]) | Q(pk__in=[chunk.approved_id, shown and shown.pk])
        )
