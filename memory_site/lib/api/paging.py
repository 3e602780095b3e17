"""Lists go by cursor, so rows that arrive or leave meanwhile never shift a page."""

from typing import Any, TypeVar

from django.db.models import Model, QuerySet
from rest_framework.pagination import BasePagination
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param

from memory_site.lib import limits
from memory_site.lib.api.serializers import AnyCaseChoiceField, CountField, QuerySerializer

M = TypeVar("M", bound=Model)

DEFAULT_SIZE = 50
FEW = 1_000


class ListQuery(QuerySerializer):
    limit = CountField(1, limits.MAX_PAGE_SIZE, help_text=f"Rows in a page; {DEFAULT_SIZE} by default.")
    cursor = CountField(0, 2**53, help_text="Where the page starts. Follow `next` rather than setting it.")
    order = AnyCaseChoiceField(["oldest", "newest"], help_text="Which rows come first; `oldest` by default.")


def fetched_if_few(rows: QuerySet[M]) -> QuerySet[M]:
    """Return the same rows, by id if few. To page in order, a database may scan a whole project for a rare few."""
    ids = list(rows.order_by().values_list("pk", flat=True)[: FEW + 1])
    if len(ids) > FEW:
        return rows
    few = rows.model._base_manager.filter(pk__in=ids)
    few.query.select_related, few.query.deferred_loading = rows.query.select_related, rows.query.deferred_loading
    return few


def page_of(
    rows: QuerySet[M], *, limit: int = DEFAULT_SIZE, cursor: int | None = None, order: str = "oldest", by: str = "id"
) -> tuple[list[M], int | None]:
    """Return one page, and the cursor of the next if there is one."""
    newest = order == "newest"
    if cursor is not None:
        rows = rows.filter(**{f"{by}__{'lt' if newest else 'gt'}": cursor})
    page = list(rows.order_by(f"-{by}" if newest else by)[: limit + 1])
    return page[:limit], getattr(page[limit - 1], by) if len(page) > limit else None


def page_of_names(
    rows: QuerySet[Model], column: str, *, limit: int, cursor: str | None
) -> tuple[list[str], str | None]:
    """Return one page of the names in a column, and the cursor of the next."""
    later = rows.filter(**{f"{column}__gt": cursor or ""}).order_by(column)
    names = list(later.values_list(column, flat=True).distinct()[: limit + 1])
    return names[:limit], names[limit - 1] if len(names) > limit else None


def page_response(request: Request, results: object, cursor: int | str | None) -> Response:
    following = None if cursor is None else replace_query_param(request.build_absolute_uri(), "cursor", cursor)
    return Response({"results": results, "next": following})


class Paging(BasePagination):
    def paginate_queryset(self, queryset: Any, request: Request, view: Any = None) -> list[Any]:
        paging = {name: view.query[name] for name in ListQuery._declared_fields if name in view.query}
        self.request = request
        page, self.cursor = page_of(queryset, by=view.cursor_field, **paging)
        return page

    def get_paginated_response(self, data: object) -> Response:
        return page_response(self.request, data, self.cursor)

    def get_paginated_response_schema(self, schema: dict[str, object]) -> dict[str, object]:
        properties = {"results": schema, "next": {"type": "string", "format": "uri", "nullable": True}}
        return {"type": "object", "required": ["results", "next"], "properties": properties}
