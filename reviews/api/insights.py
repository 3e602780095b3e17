"""What can be learned from review."""

from django.http import StreamingHttpResponse
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from projects.api.base import Endpoint
from reviews.exports import EXPORTS, download
from reviews.insights import InsightsQuery, insights


class DaySerializer(serializers.Serializer[object]):
    day = serializers.DateField()
    backlog = serializers.IntegerField()
    decided = serializers.IntegerField()
    median_seconds = serializers.FloatField(allow_null=True)


class RatesSerializer(serializers.Serializer[object]):
    name = serializers.CharField()
    decided = serializers.IntegerField()
    approval_rate = serializers.FloatField()
    edit_rate = serializers.FloatField()
    median_seconds = serializers.FloatField()


class InsightsSerializer(serializers.Serializer[object]):
    days = DaySerializer(many=True)
    agents = RatesSerializer(many=True)
    models = RatesSerializer(many=True)


class Insights(Endpoint):
    query_class = InsightsQuery
    serializer_class = InsightsSerializer

    def report(self, request: Request, **kwargs: object) -> Response:
        """The backlog, the time to a decision, and approval and edit rates."""
        return self.respond(insights(self.actor, **self.query))


class Exports(Endpoint):
    @extend_schema(
        parameters=[OpenApiParameter("name", str, "path", enum=list(EXPORTS))],
        responses={(200, "application/jsonl"): bytes, (200, "text/csv"): bytes},
    )
    def download(self, request: Request, name: str, **kwargs: object) -> StreamingHttpResponse:
        """Approved answers in chat format, chosen and rejected pairs, or the audit log."""
        return download(self.actor, name)
