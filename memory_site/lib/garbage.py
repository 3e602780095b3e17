"""Frees large requests promptly.

A DRF request, its view and its response refer to one another, so only the garbage collector frees them. It runs by
the number of objects made, whatever their size, so a few large bodies can pile up for a long time.
"""

import gc
from collections.abc import Callable

from django.http import HttpRequest, HttpResponse

COLLECT_AFTER_BYTES = 16 * 2**20


class CollectGarbageMiddleware:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response, self.uncollected = get_response, 0

    def __call__(self, request: HttpRequest) -> HttpResponse:
        if self.uncollected > COLLECT_AFTER_BYTES:
            self.uncollected = 0
            gc.collect()
        response = self.get_response(request)
        lengths = [request.META.get("CONTENT_LENGTH", ""), response.get("Content-Length", "")]
        self.uncollected += sum(int(length) for length in lengths if str(length).isdecimal())
        return response
