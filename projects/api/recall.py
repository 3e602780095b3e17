"""Search, context and the Markdown view."""

from django.http import HttpResponse
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from memory_site.lib import limits
from memory_site.lib.api.serializers import AnyCaseChoiceField, CountField, QuerySerializer, TextField, UTCDateTimeField
from memory_site.lib.types import Values
from projects.api.base import Endpoint
from projects.api.serializers import AWAITING
from projects.context import build_context
from projects.inputs import ContextInputSerializer
from projects.markdown import notes_as_markdown
from projects.models import Message
from projects.search.indexes import KINDS
from projects.search.memory import count_awaiting_review, search_memory
from projects.search.messages import search_messages
from projects.search.query import Hit, Question, merged
from projects.search.vectors import search_mode


class SearchQuery(QuerySerializer):
    q = TextField(limits.MAX_QUERY_LENGTH, required=True, help_text="Plain text; nothing in it is syntax.")
    kind = serializers.ListField(child=AnyCaseChoiceField([*KINDS, Message.kind]), default=KINDS)
    conversation = TextField(default="", help_text="Look for messages in this conversation only.")
    learner = TextField(help_text="Look in this learner's conversations, which are otherwise left out.")
    limit = CountField(1, limits.MAX_PAGE_SIZE, default=10)


class SourceSerializer(serializers.Serializer[object]):
    kind = serializers.CharField()
    id = serializers.IntegerField()
    reviewed = serializers.BooleanField(help_text="Whether a person approved it.")
    shared = serializers.BooleanField(default=False, help_text="Whether it comes from the shared project.")
    why = serializers.DictField(child=serializers.FloatField(), help_text="The parts of its score.")


class ResultSerializer(SourceSerializer):
    text = serializers.CharField()
    score = serializers.FloatField()
    created_at = UTCDateTimeField(required=True)
    conversation = serializers.CharField(required=False)
    role = serializers.CharField(required=False)
    speaker = serializers.CharField(required=False)


class SearchSerializer(serializers.Serializer[object]):
    results = ResultSerializer(many=True)
    awaiting_review = serializers.IntegerField(help_text=AWAITING)
    mode = serializers.ChoiceField(["hybrid", "keyword"], help_text="`keyword` while the model is unavailable.")


class Search(Endpoint):
    query_class = SearchQuery
    serializer_class = SearchSerializer

    def search(self, request: Request, **kwargs: object) -> Response:
        """Find memory, or messages, by meaning and by words."""
        project, question, limit = self.actor.project, Question(self.query["q"]), self.query["limit"]
        hits, awaiting = [], 0
        if kinds := [kind for kind in KINDS if kind in self.query["kind"]]:
            hits += search_memory(project, question, kinds, limit)
            awaiting = count_awaiting_review(self.actor, question, kinds)
        if Message.kind in self.query["kind"]:
            hits += search_messages(self.actor, question, limit, self.query["conversation"], self.query.get("learner"))
        results = [self.result(hit) for hit in merged(hits, limit)]
        return Response({"results": results, "awaiting_review": awaiting, "mode": search_mode()})

    def result(self, hit: Hit) -> Values:
        row = hit.row
        result = {"kind": row.kind, "id": hit.id, "text": row.full_text, "score": hit.score, "why": hit.why}
        result |= {"reviewed": row.reviewed, "shared": row.project_id != self.actor.project.pk}
        if isinstance(row, Message):
            result |= {"conversation": row.conversation.name, "role": row.role, "speaker": row.speaker}
        return result | {"created_at": row.created_at}


class PromptSerializer(serializers.Serializer[object]):
    text = serializers.CharField(source="prompt.text")
    tokens = serializers.IntegerField(source="prompt.tokens", help_text="An estimate that errs high.")
    sources = SourceSerializer(many=True, source="prompt.sources")
    left_out = serializers.IntegerField(source="prompt.left_out_count", help_text="Items that did not fit.")


class ContextSerializer(PromptSerializer):
    awaiting_review = serializers.IntegerField(help_text=AWAITING)


class Context(Endpoint):
    input_class = ContextInputSerializer
    serializer_class = ContextSerializer
    only_reads = True

    def build(self, request: Request, **kwargs: object) -> Response:
        """Text for a prompt, within a budget, with its sources."""
        return self.respond(build_context(self.actor, **self.get_validated_data()))


class MarkdownQuery(QuerySerializer):
    level = CountField(1, 5, default=1, help_text="Of the top heading.")


class Markdown(Endpoint):
    query_class = MarkdownQuery

    @extend_schema(responses={(200, "text/markdown"): str})
    def show(self, request: Request, **kwargs: object) -> HttpResponse:
        """The approved notes, by category."""
        return HttpResponse(notes_as_markdown(self.actor.project, **self.query), "text/markdown; charset=utf-8")
