"""How pages answer a refusal or a missing sign-in."""

import logging
from collections.abc import Callable, Sequence
from http import HTTPStatus
from typing import Any
from urllib.parse import unquote, urlsplit

from csp.middleware import CSPMiddleware
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.db import InterfaceError, OperationalError
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase, HttpResponseRedirect, UnreadablePostError
from django.template.loader import render_to_string
from django.utils.deprecation import MiddlewareMixin
from django.utils.http import url_has_allowed_host_and_scheme

from memory_site.lib.api.problems import problem_response
from memory_site.lib.errors import Conflict, Forbidden, Invalid, NotFound, Refusal, SignedOut, Unavailable


def refusal_response(request: HttpRequest, refusal: Refusal, typed: Sequence[str] = ()) -> HttpResponse:
    if _wants_json(request):
        return problem_response(refusal.status, [(refusal.field, refusal.message)])
    # Rendered without the request, so the page works when the database does not.
    context = {"title": HTTPStatus(refusal.status).phrase, "message": str(refusal), "typed": typed}
    return HttpResponse(render_to_string("error.html", context), status=refusal.status)


class PagePolicyMiddleware(CSPMiddleware):
    """Leaves the content security policy off JSON, which a browser never runs and which must be quick."""

    def process_response(self, request: HttpRequest, response: HttpResponseBase) -> HttpResponseBase:
        is_json = response.get("Content-Type") == "application/json"
        return response if is_json else super().process_response(request, response)


class SignInMiddleware(LoginRequiredMiddleware):
    def process_request(self, request: HttpRequest) -> HttpResponse | None:
        """Refuse a tab that was drawn for someone other than the person who is signed in now."""
        shown = request.META.get("HTTP_MEMORY_SITE_USER")
        if shown and request.user.is_authenticated and unquote(shown) != request.user.get_username():
            message = f"This page was opened by {unquote(shown)}, but {request.user} is signed in now. Reload it."
            return refusal_response(request, Forbidden(message))
        return None

    def process_view(self, request: HttpRequest, view_func: Callable[..., HttpResponseBase], *args: Any) -> Any:
        # Django looks for a session first, which an API call does not have.
        return super().process_view(request, view_func, *args) if getattr(view_func, "login_required", True) else None

    def handle_no_permission(self, request: HttpRequest, view_func: Callable[..., HttpResponseBase]) -> Any:
        # htmx would follow a redirect and swap the login page in, losing what was typed.
        if "HX-Request" in request.headers:
            return refusal_response(request, SignedOut("You have been signed out."))
        return super().handle_no_permission(request, view_func)


class RefusalMiddleware(MiddlewareMixin):
    def process_request(self, request: HttpRequest) -> HttpResponse | None:
        if "%00" in request.META.get("QUERY_STRING", "") or "\0" in request.path:
            return refusal_response(request, Invalid("The address contains a NUL character."))
        return None

    def process_exception(self, request: HttpRequest, exception: Exception) -> HttpResponse | None:
        if isinstance(exception, OperationalError | InterfaceError) and not settings.DEBUG:
            logging.getLogger(__name__).error("The database failed: %s", exception)
            exception = Unavailable("The database cannot be reached, or its disk is full. Try again later.")
        if isinstance(exception, UnreadablePostError):
            exception = Invalid("The rest of the request's body did not arrive.")
        refusal = NotFound("That has been removed meanwhile.") if isinstance(exception, Http404) else exception
        if isinstance(refusal, NotFound) and (typed := _typed_over(request)):
            return refusal_response(request, refusal, typed)  # the form's own page has gone with its row
        if isinstance(refusal, Invalid | Conflict | NotFound) and (page := _page_posted_from(request)):
            messages.error(request, f"Nothing was changed. {refusal}")
            return HttpResponseRedirect(page)
        return refusal_response(request, exception) if isinstance(exception, Refusal) else None


def _page_posted_from(request: HttpRequest) -> str | None:
    """Return the page that a refused button leads back to. Forms with typed text show refusals themselves."""
    page = request.headers.get("Referer")
    if request.method != "POST" or _wants_json(request):
        return None
    return page if url_has_allowed_host_and_scheme(page, request.get_host()) else None


def _typed_over(request: HttpRequest) -> list[str]:
    """Return what was typed over the values of an `EditForm` that posts to its own page."""
    if urlsplit(_page_posted_from(request) or "").path != request.path:
        return []
    sent = request.POST.dict()
    return [str(value) for name, value in sent.items() if value and sent.get(f"initial-{name}", value) != value]


def _wants_json(request: HttpRequest) -> bool:
    return request.path.startswith(("/api/", "/mcp")) or "HX-Request" in request.headers
