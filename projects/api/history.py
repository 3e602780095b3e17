"""Conversations, messages, turns and builds."""

from typing import Any

from django.db.models import QuerySet
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from memory_site.lib import limits
from memory_site.lib.api.paging import ListQuery
from memory_site.lib.api.serializers import CountField, QuerySerializer, TextField, UTCDateTimeField, WrittenSerializer
from memory_site.lib.errors import Invalid
from memory_site.lib.types import Values
from projects.actions.history import add_builds, add_messages, add_turns, delete_history
from projects.api.base import BatchCreateEndpoint, CollectionEndpoint, ListEndpoint, ReadEndpoint
from projects.api.permissions import IsProjectKey
from projects.history import DEFAULT_WINDOW, as_turns, last_messages, recent_messages, turns_for
from projects.inputs import BuildInputSerializer, MessageInputSerializer, TurnInputSerializer
from projects.models import Build, Conversation, Message
from projects.visibility import conversation_named, visible_conversations, visible_messages


class Deletable(ReadEndpoint):
    def destroy(self, request: Request, **kwargs: object) -> Response:
        """Delete it for good. Owners only; the log records that it happened."""
        delete_history(actor=self.actor, rows=self.get_queryset().filter(pk=self.get_object().pk))
        return Response(status=204)


class TimeQuery(ListQuery):
    since = UTCDateTimeField(source="created_at__gte")
    until = UTCDateTimeField(source="created_at__lt")


class ConversationSerializer(serializers.ModelSerializer[Conversation]):
    class Meta:
        model = Conversation
        fields = ["id", "name", "learner", "message_count", "created_at", "updated_at"]


class ConversationQuery(TimeQuery):
    name = TextField()
    learner = TextField()


class Conversations(Deletable):
    """A conversation starts with its first message."""

    queryset = Conversation.objects.none()
    permission_classes = [IsProjectKey]
    serializer_class = ConversationSerializer
    query_class = ConversationQuery

    def get_queryset(self) -> QuerySet[Conversation]:
        return visible_conversations(self.actor)


class MessageSerializer(WrittenSerializer):
    id = serializers.IntegerField()
    conversation = serializers.CharField(source="conversation.name")
    learner = serializers.CharField(source="conversation.learner")
    role = serializers.CharField()
    speaker = serializers.CharField()
    content = serializers.CharField()
    metadata = serializers.JSONField(allow_null=True)
    build_result = serializers.JSONField(allow_null=True)
    created_at = UTCDateTimeField(required=True)


class MessageQuery(TimeQuery):
    conversation = TextField()
    learner = TextField(source="conversation__learner")
    role = TextField()
    last = CountField(
        1, limits.MAX_PAGE_SIZE, help_text="Only this many of the latest by time, oldest first, in one page."
    )


class Messages(Deletable, CollectionEndpoint):
    """History. It is not reviewed, and is returned only when asked for."""

    queryset = Message.objects.none()
    permission_classes = [IsProjectKey]
    serializer_class = MessageSerializer
    input_class = MessageInputSerializer
    query_class = MessageQuery
    selective_filters = ("conversation", "conversation__learner")

    def get_queryset(self) -> QuerySet[Message]:
        return visible_messages(self.actor).select_related("conversation").defer("vector")

    def apply_filters(self, rows: QuerySet[Message], last: int = 0, **filters: Any) -> QuerySet[Message]:
        if "conversation" in filters:
            learner = filters.get("conversation__learner")
            filters["conversation"] = conversation_named(self.actor, filters["conversation"], learner) or 0
        if "conversation__learner" in filters:  # without the project, the database starts from the conversations
            theirs = visible_conversations(self.actor).filter(learner=filters["conversation__learner"])
            rows = Message.objects.filter(conversation__in=theirs).select_related("conversation").defer("vector")
        return rows.filter(**filters)

    def get_page_response(self, rows: QuerySet[Message]) -> Response:
        if "last" not in self.query:
            return super().get_page_response(rows)
        if clash := self.query.keys() & ListQuery._declared_fields:
            raise Invalid("This does not go with `last`.", field=min(clash))
        return Response({"results": self.serialize(last_messages(rows, self.query["last"])), "next": None})

    def perform_create(self, items: list[Values]) -> tuple[list[Values], bool]:
        return self.serialize(add_messages(actor=self.actor, items=items)), bool(items)


class TurnSerializer(WrittenSerializer):
    id = serializers.IntegerField(help_text="Of its first message.")
    conversation = serializers.CharField(source="first.conversation.name")
    user = serializers.CharField()
    assistant = serializers.CharField()
    build_result = serializers.JSONField(allow_null=True)
    created_at = UTCDateTimeField(source="first.created_at", required=True)


class TurnQuery(QuerySerializer):
    conversation = TextField(required=True)
    learner = TextField()
    context_window = CountField(
        1, default=DEFAULT_WINDOW, help_text="3 turns up to 32k tokens, 10 up to 128k, else 20."
    )


class Turns(BatchCreateEndpoint, ListEndpoint):
    """Messages as user and assistant pairs."""

    queryset = Message.objects.none()
    permission_classes = [IsProjectKey]
    serializer_class = TurnSerializer
    input_class = TurnInputSerializer
    query_class = TurnQuery

    def perform_create(self, items: list[Values]) -> tuple[list[Values], bool]:
        return self.serialize(add_turns(actor=self.actor, items=items)), bool(items)

    def list(self, request: Request, **kwargs: object) -> Response:
        """The recent turns that suit a model's window, oldest first."""
        conversation = conversation_named(self.actor, self.query["conversation"], self.query.get("learner"))
        messages = recent_messages(conversation, turns_for(self.query["context_window"])) if conversation else []
        return Response(
            {
                "results": self.serialize([turn for turn in as_turns(messages) if turn.user or turn.assistant]),
                "next": None,
            }
        )


class BuildSerializer(WrittenSerializer, serializers.ModelSerializer[Build]):
    outcome = serializers.ChoiceField(Build.OUTCOMES)
    summary = serializers.CharField()

    class Meta:
        model = Build
        exclude = ["project"]


class BuildQuery(TimeQuery):
    model = TextField()
    q = TextField(help_text="Words in the model or stack, or an outcome.")


class Builds(Deletable, CollectionEndpoint):
    """How builds went."""

    queryset = Build.objects.none()
    serializer_class = BuildSerializer
    input_class = BuildInputSerializer
    query_class = BuildQuery

    def get_queryset(self) -> QuerySet[Build]:
        return Build.objects.filter(project=self.actor.project)

    def apply_filters(self, rows: Any, q: str = "", **filters: Any) -> QuerySet[Build]:
        return rows.matching(q).filter(**filters)

    def perform_create(self, items: list[Values]) -> tuple[list[Values], bool]:
        return self.serialize(add_builds(actor=self.actor, items=items)), bool(items)
