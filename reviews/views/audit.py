from datetime import UTC, datetime

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone

from memory_site.lib.api.paging import fetched_if_few, page_of
from memory_site.lib.api.serializers import IdField, TextField, UTCDateTimeField
from memory_site.lib.forms import page_query, refusals_shown_on
from memory_site.lib.timezones import find_zone
from projects.actor import Actor, name_of
from projects.views.access import project_page
from reviews.audit.checkpoints import Checkpoint
from reviews.audit.entries import entries
from reviews.audit.verify import verify
from reviews.audit.wording import FAMILIES, PHRASES
from reviews.filters import EventFilter, about_chunks, actors_in_log, filter_events
from reviews.visibility import visible_events

# Verifying reads the whole log, so a longer one is verified when someone asks.
VERIFIED_ON_SIGHT = 5_000


class StartOfDayField(UTCDateTimeField):
    """A date, as the moment when it starts in the current zone, even if the clocks change at midnight."""

    def enforce_timezone(self, value: datetime) -> datetime:
        try:
            return (value if timezone.is_aware(value) else timezone.make_aware(value)).astimezone(UTC)
        except OverflowError:
            self.fail("overflow")


class LogQuery(EventFilter):
    since = StartOfDayField(source="created_at__gte")
    until = StartOfDayField(source="created_at__lt")
    q = TextField()
    cursor = IdField()


class CheckpointForm(forms.Form):
    checkpoint = forms.CharField(required=False, label="An earlier checkpoint")


@project_page
def log(request: HttpRequest, actor: Actor) -> HttpResponse:
    # Dates keep the zone that they were typed in, so that an old tab or a colleague's link means the same period.
    has_dates = request.GET.get("since") or request.GET.get("until")
    zone = find_zone(request.GET.get("zone") if has_dates else None) or timezone.get_current_timezone()
    with timezone.override(zone):
        project, filters = actor.project, page_query(request, LogQuery)
    start, is_filtered, matching = filters.pop("cursor", None), bool(filters), visible_events(actor)
    if words := filters.pop("q", "").strip():
        matching = about_chunks(matching, project, words)
    if filters.get("action") == "chunk.approved":  # under a quorum, all but the last approver are logged as endorsing
        matching = matching.filter(action__in=[filters.pop("action"), "chunk.endorsed"])
    matching = filter_events(matching, project, **filters)
    events, cursor = page_of(
        fetched_if_few(matching) if is_filtered else matching, cursor=start, order="newest", by="seq"
    )
    context = {
        "entries": entries(project, events),
        "cursor": cursor,
        "filter_zone": str(zone),
        "actions": sorted([*PHRASES, *FAMILIES]),
        "actors": sorted(set(map(name_of, actors_in_log(project))), key=str.casefold),
        "verify_now": project.event_count <= VERIFIED_ON_SIGHT,
    }
    return render(request, "audit/log.html", context)


@project_page
def verification(request: HttpRequest, actor: Actor) -> HttpResponse:
    form, report = CheckpointForm(request.GET), None
    if form.is_valid():
        with refusals_shown_on(form):
            report = verify(actor.project, [Checkpoint.parse(text) for text in form.cleaned_data.values() if text])
    template = "audit/report.html" if "HX-Request" in request.headers else "audit/verify.html"
    return render(request, template, {"report": report, "form": form})
