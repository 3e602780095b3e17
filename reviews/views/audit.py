from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from memory_site.lib.api.paging import fetched_if_few, page_of
from memory_site.lib.api.serializers import Id
from memory_site.lib.forms import page_query
from projects.actor import Actor
from projects.views.access import project_page
from reviews.audit.checkpoints import Checkpoint
from reviews.audit.verify import verify
from reviews.audit.wording import FAMILIES, PHRASES, describe
from reviews.filters import EventFilter, filter_events
from reviews.models import Chunk, Event
from reviews.reading import chunks_of, visible_events

# Verifying reads the whole log, so a longer one is verified when someone asks.
VERIFIED_ON_SIGHT = 5_000


class LogQuery(EventFilter):
    cursor = Id()


def described(actor: Actor, events: list[Event]) -> list[tuple[Event, str, Chunk | None]]:
    chunks = chunks_of(actor, events)
    return [(event, describe(event), chunks.get(event.subject)) for event in events]


@project_page
def log(request: HttpRequest, actor: Actor) -> HttpResponse:
    filters = page_query(request, LogQuery)
    start = filters.pop("cursor", None)
    matching = filter_events(visible_events(actor), **filters)
    events, cursor = page_of(fetched_if_few(matching) if filters else matching, cursor=start, order="newest", by="seq")
    context = {
        "rows": described(actor, events),
        "cursor": cursor,
        "actions": sorted([*PHRASES, *FAMILIES]),
        "verify_now": actor.project.event_count <= VERIFIED_ON_SIGHT,
    }
    return render(request, "audit/log.html", context)


@project_page
def verification(request: HttpRequest, actor: Actor) -> HttpResponse:
    given = request.GET.get("checkpoint", "")
    report = verify(actor.project, [Checkpoint.parse(given)] if given else [])
    template = "audit/report.html" if "HX-Request" in request.headers else "audit/verify.html"
    return render(request, template, {"report": report, "against": given})
