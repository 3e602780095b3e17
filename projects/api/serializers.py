"""How memory reads in the API."""

from typing import Any

from rest_framework import serializers

from memory_site.lib.api.serializers import UTCDateTimeField, WrittenSerializer
from projects.actor import name_of
from projects.models import Category, Kind
from projects.models.memory import STATES

AWAITING = "How many more matches are held back until a person reviews them."


class NameField(serializers.CharField):
    """An identity shown as the name of the person or agent."""

    def to_representation(self, value: str) -> str:
        return name_of(value)


class SimilarSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField()
    status = serializers.ChoiceField(STATES)
    similarity = serializers.FloatField()
    text = serializers.CharField(allow_null=True, help_text="Null when it is someone else's unapproved text.")
    reason = serializers.CharField()


class MemorySerializer(WrittenSerializer):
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
    similar = SimilarSerializer(many=True, required=False, help_text="After an agent's proposal: what it repeats.")
    shared = serializers.BooleanField(help_text="Whether it comes from the shared project.")
    expires_at = UTCDateTimeField(required=True, allow_null=True)
    supersedes = serializers.IntegerField(source="supersedes_id", allow_null=True)
    superseded_by = serializers.IntegerField(source="superseded_by_id", allow_null=True)
    proposed_by = NameField()
    approved_by = NameField()
    approved_at = UTCDateTimeField(required=True, allow_null=True)
    created_at = UTCDateTimeField(required=True)
    updated_at = UTCDateTimeField(required=True)


class NoteSerializer(MemorySerializer):
    text = serializers.CharField()
    category = serializers.ChoiceField(Category.values)
    pinned = serializers.BooleanField()


class CodeSerializer(MemorySerializer):
    description = serializers.CharField()
    language = serializers.CharField()
    worked = serializers.IntegerField(help_text="Reports that it worked.")
    failed = serializers.IntegerField()


class SnippetSerializer(CodeSerializer):
    code = serializers.CharField()
    tags = serializers.ListField(child=serializers.CharField())
    context = serializers.CharField()  # type: ignore[assignment]


class FixSerializer(CodeSerializer):
    error = serializers.CharField()
    original_code = serializers.CharField()
    fixed_code = serializers.CharField()


class MatchedFixSerializer(FixSerializer):
    confidence = serializers.FloatField(help_text="1 for the same output; less as more of the message differs.")


class MatchSerializer(serializers.Serializer[Any]):
    match = MatchedFixSerializer(allow_null=True)
    awaiting_review = serializers.IntegerField(help_text=AWAITING)
