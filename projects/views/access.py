from collections.abc import Callable
from functools import wraps
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.views.decorators.cache import never_cache

from projects.actor import Actor


def project_page(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """Hands the view the user's standing in the project of the address; outsiders get 404."""

    @never_cache
    @wraps(view)
    def page(request: HttpRequest, slug: str, **kwargs: Any) -> HttpResponse:
        request.actor = Actor.of_user(request.user, slug=slug)  # type: ignore[attr-defined]
        return view(request, request.actor, **kwargs)  # type: ignore[attr-defined]

    return page


def posted(request: HttpRequest) -> Any:
    """Data to bind a form to."""
    return request.POST if request.method == "POST" else None
