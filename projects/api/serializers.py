"""How memory reads in the API."""

from rest_framework import serializers

from memory_site.lib.api.serializers import ModelOutputSerializer, UTCDateTimeField, WrittenSerializer
from projects.actor import name_of
from projects.models import Fix, Kind, Note, Snippet
from projects.models.memory import STATES

AWAITING = "How many more matches are held back until a person reviews them."


class NameField(serializers.CharField):
    """An identity shown as the name of the person or agent."""

    def to_representation(self, value: str) -> str:
        return name_of(value)


class SimilarSerializer(serializers.Serializer[object]):
    id = serializers.IntegerField()
    status = serializers.ChoiceField(STATES)
    similarity = serializers.FloatField()
    text = serializers.CharField(allow_null=True, help_text="Null when it is someone else's unapproved text.")
    reason = serializers.CharField()


class MemorySerializer(WrittenSerializer, ModelOutputSerializer):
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
    supersedes = serializers.IntegerField(source="supersedes_id", allow_null=True)
    superseded_by = serializers.IntegerField(source="superseded_by_id", allow_null=True)
    proposed_by = NameField()
    approved_by = NameField()
    approved_at = UTCDateTimeField(required=True, allow_null=True)
    created_at = UTCDateTimeField(required=True)
    updated_at = UTCDateTimeField(required=True)

    @classmethod
    def names(cls) -> list[str]:
        return list(cls._declared_fields)


class NoteSerializer(MemorySerializer):
    class Meta:
        model = Note
        fields = [*MemorySerializer.names(), *Note.content_fields]


class CodeSerializer(MemorySerializer):
    worked = serializers.IntegerField(help_text="Reports that it worked.")
    failed = serializers.IntegerField()


class SnippetSerializer(CodeSerializer):
    class Meta:
        model = Snippet
        fields = [*CodeSerializer.names(), *Snippet.content_fields]


class FixSerializer(CodeSerializer):
    class Meta:
        model = Fix
        fields = [*CodeSerializer.names(), *Fix.content_fields]


class MatchedFixSerializer(FixSerializer):
    confidence = serializers.FloatField(help_text="1 for the same output; less as more of the message differs.")

    class Meta(FixSerializer.Meta):
        fields = [*FixSerializer.Meta.fields, "confidence"]


class MatchSerializer(serializers.Serializer[object]):
    match = MatchedFixSerializer(allow_null=True)
    awaiting_review = serializers.IntegerField(help_text=AWAITING)
