from collections.abc import Callable
from functools import cache

from django.http import HttpRequest

from reviews.ordering import count_waiting


def waiting_count(request: HttpRequest) -> dict[str, Callable[[], int]]:
    """Give a project's pages the length of the reader's queue. It is counted once, and only if a template asks."""
    actor = getattr(request, "actor", None)
    return {"waiting_count": cache(lambda: count_waiting([actor]))} if actor else {}
