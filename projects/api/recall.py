"""Search and context."""

from typing import Any

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from memory_site.lib import limits
from memory_site.lib.api.serializers import Choice, Count, Input, Query, Text
from projects.api.base import Endpoint
from projects.context import DEFAULT_TOKENS, build_context
from projects.search.memory import KINDS, count_awaiting_review, search_memory
from projects.search.query import Question

AWAITING = "How many more matches are held back until a person reviews them."


class SearchQuery(Query):
    q = Text(limits.QUERY, required=True, help_text="Plain text; nothing in it is syntax.")
    kind = serializers.ListField(child=Choice(KINDS), default=KINDS)
    limit = Count(1, limits.PAGE, default=10)


class SourceSerializer(serializers.Serializer[Any]):
    kind = serializers.CharField()
    id = serializers.IntegerField()
    reviewed = serializers.BooleanField(help_text="Whether a person approved it.")
    why = serializers.DictField(child=serializers.FloatField(), help_text="The parts of its score.")


class ResultSerializer(SourceSerializer):
    text = serializers.CharField()
    score = serializers.FloatField()


class SearchSerializer(serializers.Serializer[Any]):
    results = ResultSerializer(many=True)
    awaiting_review = serializers.IntegerField(help_text=AWAITING)
    mode = serializers.ChoiceField(["hybrid", "keyword"], help_text="`keyword` while the model is unavailable.")


class Search(Endpoint):
    query_class = SearchQuery
    serializer_class = SearchSerializer

    def search(self, request: Request, **kwargs: Any) -> Response:
        """Find memory by meaning and by words."""
        project, question, kinds = self.actor.project, Question(self.query["q"]), self.query["kind"]
        results = [
            {
                "kind": hit.row.kind,
                "id": hit.id,
                "text": hit.row.full_text,
                "score": hit.score,
                "reviewed": hit.row.reviewed,
                "why": hit.why,
            }
            for hit in search_memory(project, question, kinds, self.query["limit"])
        ]
        awaiting = count_awaiting_review(project, question, kinds)
        return Response({"results": results, "awaiting_review": awaiting, "mode": question.mode})


class BudgetInput(Input):
    query = Text(limits.QUERY)
    max_tokens = Count(0, 10**7, help_text=f"{DEFAULT_TOKENS} when neither limit is given.")
    max_chars = Count(0, 10**8)


class ContextInputSerializer(BudgetInput):
    pass


class ContextSerializer(serializers.Serializer[Any]):
    text = serializers.CharField(source="prompt.text")
    tokens = serializers.IntegerField(source="prompt.tokens", help_text="An estimate that errs high.")
    sources = SourceSerializer(many=True, source="prompt.sources")
    left_out = serializers.IntegerField(source="prompt.left_out_count", help_text="Items that did not fit.")
    awaiting_review = serializers.IntegerField(help_text=AWAITING)


class Context(Endpoint):
    input_class = ContextInputSerializer
    serializer_class = ContextSerializer

    def build(self, request: Request, **kwargs: Any) -> Response:
        """Text for a prompt, within a budget, with its sources."""
        return self.answer(build_context(self.actor.project, **self.given()))
