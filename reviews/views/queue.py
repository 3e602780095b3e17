"""The queue: a list of chunks beside the open one."""

from typing import Any

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from projects.actor import Actor
from projects.views.access import project_page
from reviews.forms import edit_form
from reviews.models import Uncertainty
from reviews.models.chunks import KINDS
from reviews.models.decisions import OUTCOME
from reviews.ordering import RANKS
from reviews.reading import visible_chunk
from reviews.views.detail import Detail
from reviews.views.place import ROWS, Place


@project_page
@require_safe
def project_queue(request: HttpRequest, actor: Actor) -> HttpResponse:
    return _queue_or_arrivals(request, Place(request, actor))


@never_cache
@require_safe
def all_queues(request: HttpRequest) -> HttpResponse:
    return _queue_or_arrivals(request, Place(request, None))


def _queue_or_arrivals(request: HttpRequest, place: Place) -> HttpResponse:
    if place.arrived_after is None:
        return render_queue(request, place)
    return JsonResponse({"arrivals": place.arrivals(place.arrived_after)})


@project_page
def chunk(request: HttpRequest, actor: Actor, pk: int) -> HttpResponse:
    """A lasting address for a chunk, whichever tab it is under now."""
    status = visible_chunk(actor, pk).status
    return redirect(f"{reverse('queue', args=[actor.project.slug])}?status={status}&chunk={pk}")


@project_page
def history(request: HttpRequest, actor: Actor, pk: int) -> HttpResponse:
    return render(request, "queue/timeline.html", {"detail": Detail(actor, visible_chunk(actor, pk))})


def render_queue(
    request: Any, place: Place, *, seen: int | None = None, status: int = 200, **extra: Any
) -> HttpResponse:
    rows = place.window()
    for row in rows:
        row.project = place.actors[row.project_id].project
    last = place.last_decision()
    context = {
        "place": place,
        "rows": rows[:ROWS],
        "row_url": f"{place.path}?{place.query()}&chunk=".replace("?&", "?"),
        "later_url": len(rows) > ROWS and place.url(start=rows[ROWS].pk),
        "first_url": place.start and place.url(start=None),
        "kinds": KINDS,
        "ranks": RANKS,
        "uncertainties": Uncertainty.values,
        "last_decision": last,
        "last_outcome": last and OUTCOME[last.choice],
    }
    opened = place.chunk_id or (rows[0].pk if rows else 0)
    if chunk := place.everything.select_related("latest__run", "memory").filter(pk=opened).first():
        actor = place.actors[chunk.project_id]
        chunk.project = actor.project
        context |= {
            "chunk": chunk,
            "detail": Detail(actor, chunk, seen),
            "next_id": place.after(chunk.pk),
            "previous_id": place.before(chunk.pk),
            "edit_form": place.editing and actor.can_review and edit_form(actor, chunk.kind, chunk.latest.content),
        }
    template = "queue/panes.html" if request.htmx else "queue/page.html"
    return render(request, template, context | extra, status=status)
