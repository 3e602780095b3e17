"""What every endpoint under a project shares."""

from collections.abc import Sequence
from contextlib import nullcontext
from functools import partial
from typing import Any, ClassVar

from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponseBase
from rest_framework import serializers
from rest_framework.permissions import SAFE_METHODS
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.routers import SimpleRouter
from rest_framework.viewsets import GenericViewSet

from memory_site.lib import limits
from memory_site.lib.api.paging import ListQuery, fetched_if_few
from memory_site.lib.api.serializers import InputSerializer, QuerySerializer, cached_serializer
from memory_site.lib.counters import save_counts
from memory_site.lib.database import snapshot
from memory_site.lib.errors import Forbidden, Invalid, NotFound, TooLarge
from memory_site.lib.redaction import credentials_in
from projects.actor import Actor
from projects.api.idempotency import at_most_once


class Endpoint(GenericViewSet[Any]):
    """Answers only to a key of the project in the address. Actions check the role."""

    actor: Actor
    query: dict[str, Any]

    input_class: type[InputSerializer] | None = None
    query_class: type[QuerySerializer] = QuerySerializer
    serializer_class: Any = None
    open_to_learner_keys = False
    only_reads = False  # whatever its method
    keeps_receipts = True
    permission_classes = ()
    lookup_value_converter = "int"

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        # A read takes several queries, and must not trip over an erasure that commits between them.
        with snapshot() if request.method in SAFE_METHODS or self.only_reads else nullcontext():
            response = super().dispatch(request, *args, **kwargs)
        save_counts()
        return response

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        self.format_kwarg = None
        self.actor = request.auth  # type: ignore[assignment]
        if self.actor.project.slug != self.kwargs["slug"]:
            raise NotFound()
        if self.actor.learner and not self.open_to_learner_keys:
            raise Forbidden("This key reaches only its learner's records and conversations.")
        if int(request.META.get("CONTENT_LENGTH") or 0) > limits.MAX_BODY_BYTES:
            raise TooLarge(limits.BODY_TOO_LARGE)
        if "HTTP_TRANSFER_ENCODING" in request.META:
            raise Invalid("Send the body with a Content-Length header, not in chunks.")
        query_class = self.get_query_class()
        self.query = cached_serializer(query_class).run_validation(self.query_values(query_class))
        method = str(request.method).lower()
        if "HTTP_IDEMPOTENCY_KEY" in request.META and method in ("post", "patch", "delete") and self.keeps_receipts:
            handle = partial(getattr(self, method, self.http_method_not_allowed), request, *args, **kwargs)
            setattr(self, method, lambda *args, **kwargs: at_most_once(self.actor, request, handle))

    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        renderer = self.renderer_classes[0]()
        return renderer, renderer.media_type

    def finalize_response(self, request: Request, response: Any, *args: Any, **kwargs: Any) -> Any:
        response["Cache-Control"] = "no-store"
        return super().finalize_response(request, response, *args, **kwargs)

    def get_query_class(self) -> type[QuerySerializer]:
        return (
            self.query_class
            if self.request.method in ("GET", "HEAD") and self.action != "retrieve"
            else QuerySerializer
        )

    def query_values(self, query_class: type[QuerySerializer]) -> dict[str, Any]:
        """A parameter that takes several values may be repeated or joined by commas."""
        fields = cached_serializer(query_class).fields
        values: dict[str, Any] = {}
        for name, given in self.request.query_params.lists():
            if isinstance(fields.get(name), serializers.ListField):
                values[name] = ",".join(given).split(",")
            elif len(given) > 1:
                raise Invalid("Give this once.", field=name)
            else:
                values[name] = given[0]
        return values

    def given(self) -> dict[str, Any]:
        """The checked body of the request."""
        checker = cached_serializer(self.input_class or InputSerializer, self.request.method == "PATCH")
        if self.request.data is None:
            raise Invalid("Expected a JSON object.")
        return checker.run_validation(self.request.data)

    def present(self, rows: Sequence[Any]) -> list[Any]:
        return [cached_serializer(self.serializer_class).to_representation(row) for row in rows]

    def with_redactions(self, answer: dict[str, Any], sent: Any) -> dict[str, Any]:
        return answer | {"redacted": credentials_in(sent) if self.actor.project.redact else []}

    def answer(self, row: Any, status: int = 200) -> Response:
        return Response(self.present([row])[0], status)


class Listing(Endpoint):
    """Rows that can be listed. The fields of `query_class` filter them."""

    query_class: type[QuerySerializer] = ListQuery
    cursor_field: ClassVar[str] = "id"
    selective_filters: tuple[str, ...] = ()  # those with an index, which pass few rows

    def rows(self) -> QuerySet[Any]:
        """Every row that the actor may see."""
        raise NotImplementedError

    def get_queryset(self) -> QuerySet[Any]:
        return self.queryset if getattr(self, "swagger_fake_view", False) else self.rows()  # type: ignore[return-value]

    def narrow(self, rows: QuerySet[Any], **filters: Any) -> QuerySet[Any]:
        return rows.filter(**filters)

    def list(self, request: Request, **kwargs: Any) -> Response:
        filters = {name: value for name, value in self.query.items() if name not in ListQuery._declared_fields}
        rows = self.narrow(self.rows(), **filters)
        return self.page(fetched_if_few(rows) if filters.keys() & self.selective_filters else rows)

    def page(self, rows: QuerySet[Any]) -> Response:
        return self.get_paginated_response(self.present(self.paginate_queryset(rows) or []))


class Resource(Listing):
    """Rows that can also be fetched by id."""

    def retrieve(self, request: Request, **kwargs: Any) -> Response:
        return self.answer(self.get_object())


class Batches(Endpoint):
    """Rows that can be posted, singly or as an array that is saved whole or not at all."""

    def save(self, items: list[dict[str, Any]]) -> tuple[list[Any], bool]:
        """The answer for each item, and whether any was created."""
        raise NotImplementedError

    def create(self, request: Request, **kwargs: Any) -> Response:
        many = isinstance(request.data, list)
        items = self.batch(request.data) if many else [self.given()]
        answers, created = self.save(items)
        answers = [self.with_redactions(answer, item) for answer, item in zip(answers, items, strict=True)]
        return Response(answers if many else answers[0], 201 if created else 200)

    def upserted(self, results: Sequence[tuple[Any, bool]]) -> tuple[list[Any], bool]:
        return self.present([row for row, _ in results]), any(created for _, created in results)

    def batch(self, data: Any) -> list[dict[str, Any]]:
        if len(data) > limits.MAX_BATCH_SIZE:
            raise Invalid(f"An array may hold up to {limits.MAX_BATCH_SIZE:,} objects; this has {len(data):,}.")
        items = []
        for position, item in enumerate(data):
            try:
                items.append(cached_serializer(self.input_class).run_validation(item))
            except serializers.ValidationError as error:
                raise serializers.ValidationError({str(position): error.detail}) from None
        return items


class Collection(Batches, Resource):
    pass


def routes(**endpoints: type[Endpoint]) -> list[Any]:
    router = SimpleRouter(use_regex_path=False)
    for name, endpoint in endpoints.items():
        prefix = name.replace("_", "-")
        router.register(prefix, endpoint, basename=prefix)
    return router.urls
