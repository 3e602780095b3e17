"""What each kind of row may contain. Every interface checks input with these."""

from django.contrib.auth.validators import UnicodeUsernameValidator
from django.core.validators import RegexValidator
from rest_framework import serializers

from memory_site.lib import limits
from memory_site.lib.api.serializers import (
    AnyCaseChoiceField,
    Base64Field,
    CountField,
    IdField,
    InputSerializer,
    ModelInputSerializer,
    NumberField,
    TextField,
    UTCDateTimeField,
)
from memory_site.lib.types import Values
from projects.models import Fix, Kind, NodeStatus, Note, ReviewPolicy, Role, Snippet

WHOSE = "The learner whom the conversation belongs to. Send it with every message of theirs."
_slug = RegexValidator(r"\A[A-Za-z0-9][A-Za-z0-9_-]*\Z", "Use letters, digits, - and _.")
_agent_name = RegexValidator(r"\A\w[\w.@+/ -]*\Z", "Use letters, digits, spaces and . @ + / - _.")


class NewProjectSerializer(InputSerializer):
    slug = serializers.CharField(max_length=64, validators=[_slug])
    name = TextField()


class SettingsSerializer(InputSerializer):
    name = TextField(allow_blank=False)
    review_policy = AnyCaseChoiceField(ReviewPolicy.values)
    quorum = CountField(1, limits.MAX_QUORUM, help_text="How many people must approve.")
    redact = serializers.BooleanField(required=False, help_text="Replace well-known credentials before storing.")
    shared = TextField(
        allow_null=True, help_text="The slug of a project of yours whose approved memory this one reads."
    )


class NewMemberSerializer(InputSerializer):
    role = AnyCaseChoiceField(Role.values, required=True)
    groups = serializers.ListField(
        child=TextField(required=True),
        max_length=limits.MAX_TAGS,
        required=False,
        help_text="Limit them to these learners.",
    )
    username = serializers.CharField(max_length=150, validators=[UnicodeUsernameValidator()])


class NewKeySerializer(InputSerializer):
    agent = serializers.CharField(
        max_length=100, required=False, validators=[_agent_name], help_text="Leave out for a key of your own."
    )
    learner = TextField(help_text="Limit an agent's key to this learner.")
    expires_at = UTCDateTimeField()


class CommentSerializer(InputSerializer):
    comment = TextField(limits.MAX_NOTE_LENGTH)


class MemoryInputSerializer(ModelInputSerializer):
    supersedes = IdField(allow_null=True, help_text="The id of an approved memory that this replaces once approved.")


class NoteInputSerializer(MemoryInputSerializer):
    class Meta:
        model = Note
        fields = Note.content_fields


class SnippetInputSerializer(MemoryInputSerializer):
    class Meta:
        model = Snippet
        fields = Snippet.content_fields


class FixInputSerializer(MemoryInputSerializer):
    class Meta:
        model = Fix
        fields = Fix.content_fields
        extra_kwargs = {"original_code": {"required": True, "allow_blank": True}}


MEMORY_INPUTS: dict[str, type[MemoryInputSerializer]] = {
    Kind.NOTE: NoteInputSerializer,
    Kind.SNIPPET: SnippetInputSerializer,
    Kind.FIX: FixInputSerializer,
}


class ErrorSerializer(InputSerializer):
    error = TextField(limits.MAX_TEXT_LENGTH, required=True, help_text="A program's output, or just its error line.")


class ReportInputSerializer(CommentSerializer):
    worked = serializers.BooleanField()


class MessageInputSerializer(InputSerializer):
    conversation = TextField(required=True)
    learner = TextField(help_text=WHOSE)
    role = TextField(40, required=True, help_text="Usually `user`, `assistant`, `system` or `tool`.")
    content = TextField(limits.MAX_TEXT_LENGTH, required=True, allow_blank=True)
    speaker = TextField()
    created_at = UTCDateTimeField()
    metadata = serializers.JSONField(required=False)
    build_result = serializers.JSONField(required=False)


class TurnInputSerializer(InputSerializer):
    conversation = TextField(required=True)
    learner = TextField(help_text=WHOSE)
    user = TextField(limits.MAX_TEXT_LENGTH, required=True, allow_blank=True)
    assistant = TextField(limits.MAX_TEXT_LENGTH)
    build_result = serializers.JSONField(required=False, help_text="Usually `status`, `files_created` and `errors`.")
    created_at = UTCDateTimeField()


class BuildInputSerializer(InputSerializer):
    model = TextField(required=True)
    tasks = CountField(0, 10**9, required=True)
    passed = CountField(required=True)
    failed = CountField(default=0)
    stack = TextField()
    duration = NumberField(0, 10**9, help_text="In seconds.")
    created_at = UTCDateTimeField()

    def validate(self, attrs: Values) -> Values:
        if attrs["passed"] + attrs["failed"] > attrs["tasks"]:
            raise serializers.ValidationError({"tasks": "This is fewer than passed and failed together."})
        return attrs


class NodeInputSerializer(InputSerializer):
    workflow = TextField(required=True)
    node = TextField(required=True)
    type = TextField()
    code = TextField(limits.MAX_TEXT_LENGTH)
    status = AnyCaseChoiceField(NodeStatus.values)
    result = serializers.JSONField(required=False, allow_null=True, help_text="Null clears it.")
    result_base64 = Base64Field(
        source="result_bytes", required=False, help_text="An opaque result, in place of `result`."
    )
    dependencies = serializers.ListField(
        child=TextField(required=True), max_length=limits.MAX_BATCH_SIZE, required=False
    )

    def validate(self, attrs: Values) -> Values:
        if "result" in attrs and "result_bytes" in attrs:
            raise serializers.ValidationError({"result_base64": "Send this or `result`, not both."})
        return attrs


class StateInputSerializer(InputSerializer):
    key = TextField(required=True)
    value = serializers.JSONField(allow_null=True)


class BudgetInput(InputSerializer):
    query = TextField(limits.MAX_QUERY_LENGTH)
    max_tokens = CountField(0, 10**7, help_text="2000 when neither limit is given.")
    max_chars = CountField(0, 10**8)


class ContextInputSerializer(BudgetInput):
    conversation = TextField(help_text="Add this conversation's recent turns, and the last builds.")
    learner = TextField(help_text="Take history from this learner's conversations.")
    history = serializers.BooleanField(
        required=False, help_text="Add messages related to the query; and the latest conversation, if none is named."
    )
    context_window = CountField(1, help_text="The model's window: 3 turns up to 32k tokens, 10 up to 128k, else 20.")
