"""Notes, snippets and fixes."""

from collections.abc import Sequence
from typing import Any, ClassVar

from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from memory_site.lib.api.paging import ListQuery
from memory_site.lib.api.serializers import Choice, Text, Time
from projects.actions.memory import add_memories, change_memory, erase_memories, revoke_memories
from projects.actor import name_of
from projects.api.base import Collection
from projects.gate import Outcome, gate
from projects.inputs import CommentSerializer, FixInputSerializer, NoteInputSerializer, SnippetInputSerializer
from projects.models import Category, Kind, Memory
from projects.models.memory import STATES, MemoryQuerySet
from projects.reading import linked_ids, visible_memories


class Name(serializers.CharField):
    """An identity shown as the name of the person or agent."""

    def to_representation(self, value: str) -> str:
        return name_of(value)


class MemorySerializer(serializers.Serializer[Memory]):
    id = serializers.IntegerField()
    kind = serializers.ChoiceField(Kind.values)
    status = serializers.ChoiceField(STATES, source="state")
    reviewed = serializers.BooleanField(help_text="Whether a person approved this text.")
    chunk = serializers.IntegerField(source="review.chunk", help_text="The id of its review.")
    revision = serializers.IntegerField(source="review.revision")
    review_status = serializers.CharField(
        source="review.status", help_text="Of the latest revision; `pending` while a change awaits a decision."
    )
    reason = serializers.CharField(source="review.comment", help_text="The reviewer's comment on what you sent.")
    expires_at = Time(required=True, allow_null=True)
    supersedes = serializers.IntegerField(source="supersedes_id", allow_null=True)
    superseded_by = serializers.IntegerField(source="superseded_by_id", allow_null=True)
    proposed_by = Name()
    approved_by = Name()
    approved_at = Time(required=True, allow_null=True)
    created_at = Time(required=True)
    updated_at = Time(required=True)


class NoteSerializer(MemorySerializer):
    text = serializers.CharField()
    category = serializers.ChoiceField(Category.values)
    pinned = serializers.BooleanField()


class CodeSerializer(MemorySerializer):
    description = serializers.CharField()
    language = serializers.CharField()


class SnippetSerializer(CodeSerializer):
    code = serializers.CharField()
    tags = serializers.ListField(child=serializers.CharField())
    context = serializers.CharField()  # type: ignore[assignment]


class FixSerializer(CodeSerializer):
    error = serializers.CharField()
    original_code = serializers.CharField()
    fixed_code = serializers.CharField()


class MemoryQuery(ListQuery):
    status = Choice(STATES)


class NoteQuery(MemoryQuery):
    category = Choice(Category.values)
    pinned = serializers.BooleanField(required=False)


class CodeQuery(MemoryQuery):
    language = Text(source="language__iexact")


class Memories(Collection):
    kind: ClassVar[str]
    queryset = Memory.objects.none()

    def rows(self) -> MemoryQuerySet:
        return visible_memories(self.actor).filter(kind=self.kind)

    def narrow(self, rows: Any, status: str = "", **filters: Any) -> MemoryQuerySet:
        return (rows.in_state(status) if status else rows).filter(**filters)

    def present(self, rows: Sequence[Any]) -> list[Any]:
        reviews, ids = gate().reviews(self.actor, rows), linked_ids(self.actor, rows)
        for row in rows:
            row.review = reviews[row.pk]
            row.supersedes_id, row.superseded_by_id = ids.get(row.supersedes), ids.get(row.superseded_by)
        return super().present(rows)

    def report(self, outcomes: Sequence[Outcome]) -> list[Any]:
        answers = self.present([outcome.memory for outcome in outcomes])
        for answer, outcome in zip(answers, outcomes, strict=True):
            answer["reason"] = outcome.reason or answer["reason"]
        return answers

    def save(self, items: list[dict[str, Any]]) -> tuple[list[Any], bool]:
        outcomes = add_memories(actor=self.actor, kind=self.kind, items=items)
        return self.report(outcomes), any(outcome.created for outcome in outcomes)

    def partial_update(self, request: Request, **kwargs: Any) -> Response:
        """Change it. An agent's change waits for review while the approved text is still served."""
        outcome = change_memory(actor=self.actor, memory=self.get_object(), changes=self.given())
        return Response(self.report([outcome])[0])

    def destroy(self, request: Request, **kwargs: Any) -> Response:
        """Erase every revision's text for good. Owners only."""
        erase_memories(actor=self.actor, ids=[self.get_object().pk])
        return Response(status=204)

    @action(["POST"], detail=True, input_class=CommentSerializer)
    def revoke(self, request: Request, **kwargs: Any) -> Response:
        """Stop serving it, keeping its history."""
        revoke_memories(actor=self.actor, memories=[self.get_object()], **self.given())
        return self.answer(self.get_object())


class Notes(Memories):
    """Facts and conventions in a sentence or two."""

    kind = Kind.NOTE
    serializer_class = NoteSerializer
    input_class = NoteInputSerializer
    query_class = NoteQuery


class Snippets(Memories):
    """Code worth using again."""

    kind = Kind.SNIPPET
    serializer_class = SnippetSerializer
    input_class = SnippetInputSerializer
    query_class = CodeQuery


class Fixes(Memories):
    """An error, with the code before and after it was put right."""

    kind = Kind.FIX
    serializer_class = FixSerializer
    input_class = FixInputSerializer
    query_class = CodeQuery
