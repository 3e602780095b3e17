"""The queue: a list of chunks beside the open one."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from memory_site.lib.database import snapshot
from projects.actor import Actor
from projects.views.access import project_page
from reviews.display import fields_of
from reviews.filters import agent_names
from reviews.forms import edit_form
from reviews.models import Uncertainty
from reviews.models.chunks import KINDS
from reviews.ordering import RANKS
from reviews.reading import visible_chunk
from reviews.views.detail import Detail
from reviews.views.last_action import last_action
from reviews.views.place import ROWS, Place


@project_page
@require_safe
def project_queue(request: HttpRequest, actor: Actor) -> HttpResponse:
    return _queue_or_arrivals(request, Place(request, actor))


@never_cache
@require_safe
def all_queues(request: HttpRequest) -> HttpResponse:
    with snapshot():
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


@project_page
def revision(request: HttpRequest, actor: Actor, pk: int, number: int) -> HttpResponse:
    """One revision as it was, for whoever follows a link from the log."""
    chunk = visible_chunk(actor, pk)
    shown = get_object_or_404(chunk.revisions, number=number)
    context = {"chunk": chunk, "revision": shown, "fields": fields_of(chunk, shown), "detail": Detail(actor, chunk)}
    return render(request, "queue/revision.html", context)


def render_queue(
    request: Any, place: Place, *, seen: int | None = None, status: int = 200, **extra: Any
) -> HttpResponse:
    chunks = place.everything.select_related("latest__run", "memory")
    chunk = chunks.filter(pk=place.chunk_id).first() if place.chunk_id else None
    if place.chunk_id and chunk is None:
        messages.error(request, "The chunk that you had open has been erased.")
        place.chunk_id, place.editing = None, False
    rows = place.window()
    for row in rows:
        row.project = place.actors[row.project_id].project
    context = {
        "place": place,
        "rows": rows[:ROWS],
        "row_url": f"{place.path}?{place.query()}&chunk=".replace("?&", "?"),
        "later_url": len(rows) > ROWS and place.url(start=rows[ROWS].pk),
        "first_url": place.start and place.url(start=None),
        "kinds": KINDS,
        "ranks": RANKS,
        "uncertainties": Uncertainty.values,
        "agents": agent_names(place.actors),
        "last_action": last_action(place.identity, place.actors),
    }
    if chunk := chunk or (chunks.filter(pk=rows[0].pk).first() if rows else None):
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
