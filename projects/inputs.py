"""What a project, a member, a key and a memory may contain. Every interface checks input with these."""

from typing import Any

from django.contrib.auth.validators import UnicodeUsernameValidator
from django.core.validators import RegexValidator
from rest_framework import serializers

from memory_site.lib import limits
from memory_site.lib.api.serializers import Choice, Id, Input, Text, Time
from projects.models import Category, Kind, ReviewPolicy, Role

_slug = RegexValidator(r"\A[A-Za-z0-9][A-Za-z0-9_-]*\Z", "Use letters, digits, - and _.")
_agent_name = RegexValidator(r"\A\w[\w.@+/ -]*\Z", "Use letters, digits, spaces and . @ + / - _.")


class NewProjectSerializer(Input):
    slug = serializers.CharField(max_length=64, validators=[_slug])
    name = Text()


class SettingsSerializer(Input):
    name = Text(allow_blank=False)
    review_policy = Choice(ReviewPolicy.values)


class NewMemberSerializer(Input):
    role = Choice(Role.values, required=True)
    username = serializers.CharField(max_length=150, validators=[UnicodeUsernameValidator()])


class NewKeySerializer(Input):
    agent = serializers.CharField(
        max_length=100, required=False, validators=[_agent_name], help_text="Leave out for a key of your own."
    )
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
