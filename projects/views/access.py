from collections.abc import Callable
from contextlib import nullcontext
from functools import wraps

from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponseBase, QueryDict
from django.views.decorators.cache import never_cache

from memory_site.lib.database import snapshot
from projects.actor import Actor


def user_of(request: HttpRequest) -> User:
    assert isinstance(request.user, User), "SignInMiddleware lets nobody else reach this view"
    return request.user


def project_page(view: Callable[..., HttpResponseBase]) -> Callable[..., HttpResponseBase]:
    """Give the view the user as an actor in the project of the address; outsiders get 404."""

    @never_cache
    @wraps(view)
    def page(request: HttpRequest, slug: str, **kwargs: str | int) -> HttpResponseBase:
        # One snapshot makes the project's `event_count` say exactly what the page shows.
        with snapshot() if request.method in ("GET", "HEAD") else nullcontext():
            request.actor = Actor.of_user(request.user, slug=slug)  # type: ignore[attr-defined]
            return view(request, request.actor, **kwargs)  # type: ignore[attr-defined]

    return page


def posted(request: HttpRequest) -> QueryDict | None:
    """Return the data to bind a form to."""
    return request.POST if request.method == "POST" else None
