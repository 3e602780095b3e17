"""Notes, snippets and fixes."""

from collections.abc import Sequence
from typing import Any, ClassVar

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from memory_site.lib.api.paging import ListQuery
from memory_site.lib.api.serializers import AnyCaseChoiceField, TextField
from memory_site.lib.errors import Conflict
from memory_site.lib.types import Values
from projects.actions.memory import add_memories, change_memory, erase_memories, revoke_memories
from projects.actions.reports import report_outcome
from projects.api.base import CollectionEndpoint
from projects.api.serializers import FixSerializer, MatchSerializer, NoteSerializer, SnippetSerializer
from projects.error_matching.compare import Error
from projects.gate import Outcome, gate
from projects.inputs import (
    CommentSerializer,
    ErrorSerializer,
    FixInputSerializer,
    NoteInputSerializer,
    ReportInputSerializer,
    SnippetInputSerializer,
)
from projects.models import Category, Kind, Memory
from projects.models.memory import STATES, MemoryQuerySet
from projects.search.fixes import count_fixes_awaiting_review, match_fix
from projects.search.query import Hit
from projects.search.similar import Repeats
from projects.visibility import linked_ids, shared_memories, visible_memories

MAX_COMPARED = 100  # a larger batch is a load rather than an agent's thought, and gets no `similar`


class MemoryQuery(ListQuery):
    shared = serializers.BooleanField(required=False, help_text="List the shared project's approved memory instead.")
    status = AnyCaseChoiceField(STATES)


class NoteQuery(MemoryQuery):
    category = AnyCaseChoiceField(Category.values)
    pinned = serializers.BooleanField(required=False)


class CodeQuery(MemoryQuery):
    language = TextField(source="language__iexact")


class Memories(CollectionEndpoint):
    kind: ClassVar[str]
    queryset = Memory.objects.none()

    def get_queryset(self) -> MemoryQuerySet:
        own, shared = visible_memories(self.actor), shared_memories(self.actor)
        if self.action in ("retrieve", "reports") and self.actor.project.shared_id:
            return (own | shared).filter(kind=self.kind)
        return (shared if self.query.get("shared") else own).filter(kind=self.kind)

    def apply_filters(self, rows: Any, status: str = "", shared: bool = False, **filters: Any) -> MemoryQuerySet:
        return (rows.in_state(status) if status else rows).filter(**filters)

    def serialize(self, rows: Sequence[Any]) -> list[Values]:
        reviews, ids = gate().reviews(self.actor, rows), linked_ids(self.actor, rows)
        if any(row.pk not in reviews for row in rows):
            raise Conflict("It was written, and someone has erased it since.")
        for row in rows:
            row.review, row.shared = reviews[row.pk], row.project_id != self.actor.project.pk
            row.supersedes_id, row.superseded_by_id = ids.get(row.supersedes), ids.get(row.superseded_by)
        return super().serialize(rows)

    def repeats(self, count: int) -> Repeats | None:
        return Repeats(self.actor.project) if self.actor.is_agent and count <= MAX_COMPARED else None

    def report(self, outcomes: Sequence[Outcome], repeats: Repeats | None) -> list[Values]:
        answers = self.serialize([outcome.memory for outcome in outcomes])
        for answer, outcome in zip(answers, outcomes, strict=True):
            answer["reason"] = outcome.reason or answer["reason"]
            if repeats:
                answer["similar"] = self.similar(repeats.of(outcome.memory))
        return answers

    def similar(self, hits: list[Hit]) -> list[Values]:
        if not hits:
            return []
        readable = visible_memories(self.actor) | shared_memories(self.actor)
        texts = {row.pk: row.full_text for row in readable.filter(pk__in=[hit.id for hit in hits])}
        reviews = gate().reviews(self.actor, [hit.row for hit in hits])
        return [
            {"id": hit.id, "status": hit.row.state, "similarity": hit.score}
            | {"text": texts.get(hit.id), "reason": reviews[hit.id].comment}
            for hit in hits
            if hit.id in reviews
        ]

    def perform_create(self, items: list[Values]) -> tuple[list[Values], bool]:
        repeats = self.repeats(len(items))
        outcomes = add_memories(actor=self.actor, kind=self.kind, items=items)
        return self.report(outcomes, repeats), any(outcome.created for outcome in outcomes)

    def partial_update(self, request: Request, **kwargs: object) -> Response:
        """Change it. An agent's change waits for review while the approved text is still served."""
        repeats = self.repeats(1)
        outcome = change_memory(actor=self.actor, memory=self.get_object(), changes=self.get_validated_data())
        return Response(self.with_redactions(self.report([outcome], repeats)[0], request.data))

    def destroy(self, request: Request, **kwargs: object) -> Response:
        """Erase every revision's text for good. Owners only."""
        erase_memories(actor=self.actor, ids=[self.get_object().pk])
        return Response(status=204)

    @action(["POST"], detail=True, input_class=CommentSerializer)
    def revoke(self, request: Request, **kwargs: object) -> Response:
        """Stop serving it, keeping its history."""
        revoke_memories(actor=self.actor, memories=[self.get_object()], **self.get_validated_data())
        return Response(self.with_redactions(self.serialize([self.get_object()])[0], request.data))


class Notes(Memories):
    """Facts and conventions in a sentence or two."""

    kind = Kind.NOTE
    serializer_class = NoteSerializer
    input_class = NoteInputSerializer
    query_class = NoteQuery


class Code(Memories):
    query_class = CodeQuery

    @action(["POST"], detail=True, input_class=ReportInputSerializer)
    def reports(self, request: Request, **kwargs: object) -> Response:
        """Say whether it worked. That moves its ranking; three failures in a row ask for a new review."""
        report_outcome(actor=self.actor, memory_id=self.get_object().pk, **self.get_validated_data())
        return Response(self.with_redactions(self.serialize([self.get_object()])[0], request.data))


class Snippets(Code):
    """Code worth using again."""

    kind = Kind.SNIPPET
    serializer_class = SnippetSerializer
    input_class = SnippetInputSerializer


class Fixes(Code):
    """An error, with the code before and after it was put right."""

    kind = Kind.FIX
    serializer_class = FixSerializer
    input_class = FixInputSerializer

    @extend_schema(responses=MatchSerializer)
    @action(["POST"], detail=False, input_class=ErrorSerializer, only_reads=True)
    def match(self, request: Request, **kwargs: object) -> Response:
        """The fix for an error with the same cause, or null."""
        project = self.actor.project
        error = Error(project.scrub(self.get_validated_data())["error"])
        hit = match_fix(project, error)
        match = hit and self.serialize([hit.row])[0] | {"confidence": hit.score}
        return Response({"match": match, "awaiting_review": count_fixes_awaiting_review(project, error)})
