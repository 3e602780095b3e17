"""What every endpoint under a project shares."""

from collections.abc import Sequence
from contextlib import nullcontext
from typing import Any, ClassVar, NoReturn

from django.db.models import Model, QuerySet
from django.http import HttpRequest, HttpResponseBase
from django.urls import URLPattern, URLResolver
from rest_framework import serializers
from rest_framework.permissions import SAFE_METHODS
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.routers import SimpleRouter
from rest_framework.viewsets import GenericViewSet

from memory_site.lib import limits
from memory_site.lib.api.negotiation import IgnoreAccept
from memory_site.lib.api.paging import ListQuery, fetched_if_few
from memory_site.lib.api.serializers import InputSerializer, QuerySerializer, cached_serializer
from memory_site.lib.counters import save_counts
from memory_site.lib.database import snapshot
from memory_site.lib.errors import Invalid, TooLarge, TooMany
from memory_site.lib.redaction import credentials_in
from memory_site.lib.types import Values
from projects.actor import Actor
from projects.api.authentication import actor_of
from projects.api.idempotency import IdempotentView
from projects.api.permissions import IsNotLearnerKey, IsProjectKey
from projects.api.throttling import KeyRateThrottle


class Endpoint(IdempotentView, GenericViewSet):
    """Answers only to a key of the project in the address. Actions check the role."""

    content_negotiation_class = IgnoreAccept
    permission_classes = [IsProjectKey, IsNotLearnerKey]
    throttle_classes = [KeyRateThrottle]
    lookup_value_converter = "int"

    input_class: type[InputSerializer] | None = None  # checks the body
    query_class: type[QuerySerializer] = QuerySerializer  # checks the parameters, which become `query`
    query: Values
    only_reads = False  # whatever its method

    @property
    def actor(self) -> Actor:
        return actor_of(self.request)

    def dispatch(self, request: HttpRequest, *args: object, **kwargs: object) -> HttpResponseBase:
        # A read takes several queries, and must not trip over an erasure that commits between them.
        with snapshot() if request.method in SAFE_METHODS or self.only_reads else nullcontext():
            response = super().dispatch(request, *args, **kwargs)
        save_counts()
        response["Cache-Control"] = "no-store"
        return response

    def initial(self, request: Request, *args: object, **kwargs: object) -> None:
        super().initial(request, *args, **kwargs)
        if int(request.META.get("CONTENT_LENGTH") or 0) > limits.MAX_BODY_BYTES:
            raise TooLarge(limits.BODY_TOO_LARGE)
        if "HTTP_TRANSFER_ENCODING" in request.META:
            raise Invalid("Send the body with a Content-Length header, not in chunks.")
        self.query = cached_serializer(self.get_query_class()).parse(request.query_params)
        self.replay_if_answered(request)

    def throttled(self, request: Request, wait: float) -> NoReturn:
        raise TooMany(limits.OVER_THE_RATE)

    def get_query_class(self) -> type[QuerySerializer]:
        is_listing = self.request.method in ("GET", "HEAD") and self.action != "retrieve"
        return self.query_class if is_listing else QuerySerializer

    def get_validated_data(self) -> Values:
        if self.request.data is None:
            raise Invalid("Expected a JSON object.")
        serializer = cached_serializer(self.input_class or InputSerializer, self.request.method == "PATCH")
        return serializer.run_validation(self.request.data)

    def serialize(self, rows: Sequence[Any]) -> list[Values]:
        return list(map(cached_serializer(self.get_serializer_class()).to_representation, rows))

    def with_redactions(self, answer: Values, sent: object) -> Values:
        return answer | {"redacted": credentials_in(sent) if self.actor.project.redact else []}

    def respond(self, row: object, status: int = 200) -> Response:
        return Response(self.serialize([row])[0], status)


class ListEndpoint(Endpoint):
    """Rows that can be listed. `get_queryset` gives those that the actor may see, and `query_class` filters them."""

    query_class: type[QuerySerializer] = ListQuery
    cursor_field: ClassVar[str] = "id"
    selective_filters: tuple[str, ...] = ()  # those with an index, which pass few rows

    def filter_queryset(self, queryset: QuerySet) -> QuerySet:
        if self.action != "list":
            return queryset
        filters = {name: value for name, value in self.query.items() if name not in ListQuery._declared_fields}
        queryset = self.apply_filters(queryset, **filters)
        return fetched_if_few(queryset) if filters.keys() & self.selective_filters else queryset

    def apply_filters(self, rows: QuerySet, **filters: Any) -> QuerySet:
        return rows.filter(**filters)

    def list(self, request: Request, **kwargs: object) -> Response:
        return self.get_page_response(self.filter_queryset(self.get_queryset()))

    def get_page_response(self, rows: QuerySet) -> Response:
        return self.get_paginated_response(self.serialize(self.paginate_queryset(rows) or []))


class ReadEndpoint(ListEndpoint):
    """Rows that can also be fetched by id."""

    def retrieve(self, request: Request, **kwargs: object) -> Response:
        return self.respond(self.get_object())


class BatchCreateEndpoint(Endpoint):
    """Rows that can be posted, singly or as an array that is saved whole or not at all."""

    def perform_create(self, items: list[Values]) -> tuple[list[Values], bool]:
        """Store the items. Return the answer for each, and whether any was created."""
        raise NotImplementedError

    def create(self, request: Request, **kwargs: object) -> Response:
        many = isinstance(request.data, list)
        items = (
            self.get_validated_batch(request.data) if isinstance(request.data, list) else [self.get_validated_data()]
        )
        answers, created = self.perform_create(items)
        answers = [self.with_redactions(answer, item) for answer, item in zip(answers, items, strict=True)]
        return Response(answers if many else answers[0], 201 if created else 200)

    def upserted(self, results: Sequence[tuple[Model, bool]]) -> tuple[list[Values], bool]:
        return self.serialize([row for row, _ in results]), any(created for _, created in results)

    def get_validated_batch(self, data: list[object]) -> list[Values]:
        if len(data) > limits.MAX_BATCH_SIZE:
            raise Invalid(f"An array may hold up to {limits.MAX_BATCH_SIZE:,} objects; this has {len(data):,}.")
        items, serializer = [], cached_serializer(self.input_class or InputSerializer)
        for position, item in enumerate(data):
            try:
                items.append(serializer.run_validation(item))
            except serializers.ValidationError as error:
                raise serializers.ValidationError({str(position): error.detail}) from None
        return items


class CollectionEndpoint(BatchCreateEndpoint, ReadEndpoint):
    pass


def routes(**endpoints: type[Endpoint]) -> list[URLPattern | URLResolver]:
    router = SimpleRouter(use_regex_path=False)
    for name, endpoint in endpoints.items():
        prefix = name.replace("_", "-")
        router.register(prefix, endpoint, basename=prefix)
    return router.urls
