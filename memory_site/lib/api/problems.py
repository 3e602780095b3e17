"""Errors as RFC 9457 problem details."""

from collections.abc import Iterator
from http import HTTPStatus
from itertools import islice

from django.http import Http404, JsonResponse
from rest_framework.exceptions import APIException

from memory_site.lib.errors import NotFound, Refusal

CONTENT_TYPE = "application/problem+json"
MAX_ERRORS = 20


def problem_response(status: int, errors: list[tuple[str, str]]) -> JsonResponse:
    body = {
        "type": "about:blank",
        "title": HTTPStatus(status).phrase,
        "status": status,
        "detail": " ".join(f"{field}: {message}" if field else message for field, message in errors),
        "errors": [{"field": field, "detail": message} for field, message in errors if field],
    }
    headers = {401: {"WWW-Authenticate": "Bearer"}, 429: {"Retry-After": "60"}}.get(status)
    return JsonResponse(body, status=status, content_type=CONTENT_TYPE, headers=headers)


def handle_exception(error: Exception, context: object) -> JsonResponse | None:
    if isinstance(error, Http404):
        error = NotFound()
    if isinstance(error, Refusal):
        return problem_response(error.status, [(error.field, error.message)])
    if isinstance(error, APIException):
        return problem_response(error.status_code, list(islice(flatten(error.detail), MAX_ERRORS)))
    return None


def flatten(detail: object, path: tuple[str | int, ...] = ()) -> Iterator[tuple[str, str]]:
    """Yield DRF's nested errors as (field, message); item 3 of a batch gives `3.text`."""
    if isinstance(detail, dict):
        for key, item in detail.items():
            yield from flatten(item, path if key == "non_field_errors" else (*path, key))
    elif isinstance(detail, list):
        for index, item in enumerate(detail):
            yield from flatten(item, path if isinstance(item, str) else (*path, index))
    else:
        yield ".".join(map(str, path)), str(detail)
