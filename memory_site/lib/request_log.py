"""One line for each request. It names the route, as an address can hold a token or someone's search."""

import logging
import time
from collections.abc import Callable

from django.http import HttpRequest, HttpResponse

logger = logging.getLogger(__name__)


def log_requests(respond: Callable[[HttpRequest], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    def middleware(request: HttpRequest) -> HttpResponse:
        start = time.perf_counter()
        response = respond(request)
        milliseconds = (time.perf_counter() - start) * 1000
        logger.info("%s %s %d %.1f ms", request.method, _route(request), response.status_code, milliseconds)
        return response

    return middleware


class RoutesNotPaths(logging.Filter):
    """Django's own messages about a request end with its path."""

    def filter(self, record: logging.LogRecord) -> bool:
        request = getattr(record, "request", None)  # `runserver` logs a socket under this name
        if isinstance(request, HttpRequest) and record.args:
            record.args = tuple(_route(request) if "/" in str(each) else each for each in record.args)
        return True


def _route(request: HttpRequest) -> str:
    match = request.resolver_match
    return f"/{match.route}".replace("<slug:slug>", match.kwargs.get("slug", "")) if match else "(no route)"
