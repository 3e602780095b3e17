"""The reader's time zone, which `static/js/timezone.js` keeps in a cookie. Only pages use it."""

from collections.abc import Callable
from datetime import UTC, datetime, tzinfo
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from django.http import HttpRequest, HttpResponse
from django.utils import timezone

COOKIE_NAME = "memory_site_timezone"


class TimezoneMiddleware:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        if request.path.startswith(("/api/", "/mcp")):  # these speak UTC
            return self.get_response(request)
        with timezone.override(find_zone(request.COOKIES.get(COOKIE_NAME))):
            return self.get_response(request)

    def process_exception(self, request: HttpRequest, exception: Exception) -> HttpResponse | None:
        """Show a page in UTC if it has a time, such as the end of 9999, that the admin cannot move to the zone."""
        if isinstance(exception, OverflowError) and request.method == "GET" and not _is_utc():
            with timezone.override(None):
                return self.get_response(request)
        return None


def find_zone(name: str | None) -> ZoneInfo | None:
    """Return the zone with this IANA name, or None if there is none."""
    return ZoneInfo(name) if name and name in _zone_names() else None


def to_local(moment: datetime, zone: tzinfo | None = None) -> datetime:
    """Return a time in the zone, by default the reader's. One that would leave the calendar stays in UTC."""
    try:
        return timezone.localtime(moment, zone)
    except OverflowError:
        return moment.astimezone(UTC)


def format_exact(moment: datetime) -> str:
    """Return a time as the reader's clock shows it, such as `2026-07-01 14:30:00 CEST`."""
    local = to_local(moment)
    name = local.tzname() or ""
    # Many zones have no abbreviation, only an offset.
    return f"{local:%Y-%m-%d %H:%M:%S} {name if name.isalpha() else 'UTC' + name}"


def _is_utc() -> bool:
    return timezone.get_current_timezone_name() == "UTC"


@cache
def _zone_names() -> set[str]:
    return available_timezones() - {"localtime"}  # that one is the server's own
