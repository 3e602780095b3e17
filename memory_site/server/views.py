"""Answers that belong to no app: health, and errors raised before any view runs."""

from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import DisallowedHost, RequestDataTooBig
from django.db import DatabaseError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.http import require_safe

from memory_site.lib import limits
from memory_site.lib.errors import Forbidden, Invalid, NotFound, Refusal, TooLarge
from memory_site.lib.middleware import refusal_response
from projects.models import Project
from projects.search.vectors import search_mode


@login_not_required
@require_safe
def healthz(request: HttpRequest) -> HttpResponse:
    return JsonResponse({"status": "ok"})


@login_not_required
@require_safe
def readyz(request: HttpRequest) -> HttpResponse:
    """Report whether requests can be served. Without the model they can, by keyword."""
    try:
        Project.objects.exists()
    except DatabaseError:
        return JsonResponse({"status": "the database cannot be reached"}, status=503)
    return JsonResponse({"status": "ok", "search": search_mode()})


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if isinstance(exception, RequestDataTooBig):
        return refusal_response(request, TooLarge(limits.BODY_TOO_LARGE))
    if isinstance(exception, DisallowedHost):
        message = "This site does not answer to that host name. Add it to MEMORY_SITE_HOSTS."
        return refusal_response(request, Invalid(message))
    return refusal_response(request, Invalid("The request could not be read."))


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return refusal_response(request, Forbidden("Your account may not do that."))


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return refusal_response(request, NotFound())


def server_error(request: HttpRequest) -> HttpResponse:
    return refusal_response(request, Refusal("The site hit an error. Its log has the details."))


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    message = "Your sign-in changed since this page was loaded. Reload it and try again."
    return refusal_response(request, Forbidden(message))
