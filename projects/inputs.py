"""What each kind of row may contain. Every interface checks input with these."""

from typing import Any

from django.contrib.auth.validators import UnicodeUsernameValidator
from django.core.validators import RegexValidator
from rest_framework import serializers

from memory_site.lib import limits
from memory_site.lib.api.serializers import Bytes, Choice, Count, Id, Input, Number, Text, Time
from projects.models import Category, Kind, NodeStatus, ReviewPolicy, Role

WHOSE = "The learner whom the conversation belongs to. Send it with every message of theirs."
_slug = RegexValidator(r"\A[A-Za-z0-9][A-Za-z0-9_-]*\Z", "Use letters, digits, - and _.")
_agent_name = RegexValidator(r"\A\w[\w.@+/ -]*\Z", "Use letters, digits, spaces and . @ + / - _.")


class NewProjectSerializer(Input):
    slug = serializers.CharField(max_length=64, validators=[_slug])
    name = Text()


class SettingsSerializer(Input):
    name = Text(allow_blank=False)
    review_policy = Choice(ReviewPolicy.values)
    quorum = Count(1, limits.QUORUM, help_text="How many people must approve.")
    redact = serializers.BooleanField(required=False, help_text="Replace well-known credentials before storing.")
    shared = Text(allow_null=True, help_text="The slug of a project of yours whose approved memory this one reads.")


class NewMemberSerializer(Input):
    role = Choice(Role.values, required=True)
    groups = serializers.ListField(
        child=Text(required=True), max_length=limits.TAGS, required=False, help_text="Limit them to these learners."
    )
    username = serializers.CharField(max_length=150, validators=[UnicodeUsernameValidator()])


class NewKeySerializer(Input):
    agent = serializers.CharField(
        max_length=100, required=False, validators=[_agent_name], help_text="Leave out for a key of your own."
    )
    learner = Text(help_text="Limit an agent's key to this learner.")
    expires_at = Time()


class CommentSerializer(Input):
    comment = Text(limits.NOTE)


class MemoryInput(Input):
    expires_at = Time(allow_null=True, help_text="When to stop serving it.")
    supersedes = Id(allow_null=True, help_text="The id of an approved memory that this replaces once approved.")


class NoteInputSerializer(MemoryInput):
    text = Text(limits.NOTE, required=True)
    category = Choice(Category.values)
    pinned = serializers.BooleanField(required=False, help_text="Put it first in every context.")


class CodeInput(MemoryInput):
    description = Text(limits.NOTE)
    language = Text(40)


class SnippetInputSerializer(CodeInput):
    code = Text(limits.TEXT, required=True)
    tags = serializers.ListField(child=Text(required=True), max_length=limits.TAGS, required=False)
    context = Text(limits.NOTE, help_text="When to use it.")  # type: ignore[assignment]


class FixInputSerializer(CodeInput):
    error = Text(limits.TEXT, required=True)
    original_code = Text(limits.TEXT, required=True, allow_blank=True)
    fixed_code = Text(limits.TEXT, required=True)


MEMORY_INPUTS: dict[str, Any] = {
    Kind.NOTE: NoteInputSerializer,
    Kind.SNIPPET: SnippetInputSerializer,
    Kind.FIX: FixInputSerializer,
}


class ErrorSerializer(Input):
    error = Text(limits.TEXT, required=True, help_text="A program's output, or just its error line.")


class ReportInputSerializer(CommentSerializer):
    worked = serializers.BooleanField()


class MessageInputSerializer(Input):
    conversation = Text(required=True)
    learner = Text(help_text=WHOSE)
    role = Text(40, required=True, help_text="Usually `user`, `assistant`, `system` or `tool`.")
    content = Text(limits.TEXT, required=True, allow_blank=True)
    speaker = Text()
    created_at = Time()
    metadata = serializers.JSONField(required=False)
    build_result = serializers.JSONField(required=False)


class TurnInputSerializer(Input):
    conversation = Text(required=True)
    learner = Text(help_text=WHOSE)
    user = Text(limits.TEXT, required=True, allow_blank=True)
    assistant = Text(limits.TEXT)
    build_result = serializers.JSONField(required=False, help_text="Usually `status`, `files_created` and `errors`.")
    created_at = Time()


class BuildInputSerializer(Input):
    model = Text(required=True)
    tasks = Count(0, 10**9, required=True)
    passed = Count(required=True)
    failed = Count(default=0)
    stack = Text()
    duration = Number(0, 10**9, help_text="In seconds.")
    created_at = Time()

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if attrs["passed"] + attrs["failed"] > attrs["tasks"]:
            raise serializers.ValidationError({"tasks": "This is fewer than passed and failed together."})
        return attrs


class NodeInputSerializer(Input):
    workflow = Text(required=True)
    node = Text(required=True)
    type = Text()
    code = Text(limits.TEXT)
    status = Choice(NodeStatus.values)
    result = serializers.JSONField(required=False, allow_null=True, help_text="Null clears it.")
    result_base64 = Bytes(source="result_bytes", required=False, help_text="An opaque result, in place of `result`.")
    dependencies = serializers.ListField(child=Text(required=True), max_length=limits.BATCH, required=False)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if "result" in attrs and "result_bytes" in attrs:
            raise serializers.ValidationError({"result_base64": "Send this or `result`, not both."})
        return attrs


class StateInputSerializer(Input):
    key = Text(required=True)
    value = serializers.JSONField(allow_null=True)


class BudgetInput(Input):
    query = Text(limits.QUERY)
    max_tokens = Count(0, 10**7, help_text="2000 when neither limit is given.")
    max_chars = Count(0, 10**8)


class ContextInputSerializer(BudgetInput):
    conversation = Text(help_text="Add this conversation's recent turns, and the last builds.")
    learner = Text(help_text="Take history from this learner's conversations.")
    history = serializers.BooleanField(
        required=False, help_text="Add messages related to the query; and the latest conversation, if none is named."
    )
    context_window = Count(1, help_text="The model's window: 3 turns up to 32k tokens, 10 up to 128k, else 20.")
