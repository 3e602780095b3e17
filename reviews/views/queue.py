"""The queue: a list of chunks beside the open one."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe
from django_htmx.middleware import HtmxDetails

from memory_site.lib.database import snapshot
from projects.actor import Actor
from projects.forms import shown_in
from projects.views.access import project_page
from reviews.display import fields_of
from reviews.filters import agent_names
from reviews.forms import edit_form
from reviews.models import Uncertainty
from reviews.models.chunks import KINDS
from reviews.ordering import RANKS
from reviews.staleness import news_since
from reviews.views.detail import ChunkDetail
from reviews.views.last_action import last_action
from reviews.views.queue_state import ROWS, QueueState
from reviews.visibility import visible_chunk


@project_page
@require_safe
def project_queue(request: HttpRequest, actor: Actor) -> HttpResponse:
    return _queue_or_arrivals(request, QueueState(request, actor))


@never_cache
@require_safe
def all_queues(request: HttpRequest) -> HttpResponse:
    with snapshot():
        return _queue_or_arrivals(request, QueueState(request, None))


def _queue_or_arrivals(request: HttpRequest, queue: QueueState) -> HttpResponse:
    if queue.arrived_after is None:
        return render_queue(request, queue)
    tabs = {} if queue.is_filtered else queue.counts  # filtered counts are too slow to poll
    return JsonResponse({"arrivals": queue.arrivals(queue.arrived_after), "waiting": queue.waiting_count, "tabs": tabs})


@project_page
def chunk(request: HttpRequest, actor: Actor, pk: int) -> HttpResponse:
    """Go to a chunk, whichever tab it is under now."""
    status = visible_chunk(actor, pk).status
    return redirect(f"{reverse('queue', args=[actor.project.slug])}?status={status}&chunk={pk}")


@project_page
def history(request: HttpRequest, actor: Actor, pk: int) -> HttpResponse:
    return render(request, "queue/timeline.html", {"detail": ChunkDetail(actor, visible_chunk(actor, pk))})


@project_page
def revision(request: HttpRequest, actor: Actor, pk: int, number: int) -> HttpResponse:
    """Show one revision as it was, for whoever follows a link from the log."""
    chunk = visible_chunk(actor, pk)
    shown = get_object_or_404(chunk.revisions, number=number)
    context = {
        "chunk": chunk,
        "revision": shown,
        "fields": fields_of(chunk, shown),
        "detail": ChunkDetail(actor, chunk),
    }
    return render(request, "queue/revision.html", context)


def render_queue(
    request: HttpRequest, queue: QueueState, *, seen: int | None = None, status: int = 200, **extra: object
) -> HttpResponse:
    chunks = queue.everything.select_related("latest__run", "memory")
    chunk = chunks.filter(pk=queue.chunk_id).first() if queue.chunk_id else None
    if queue.chunk_id and chunk is None:
        messages.error(request, "The chunk that you had open has been erased.")
        queue.chunk_id, queue.editing = None, False
    rows = queue.window()
    for row in rows:
        row.project = queue.actors[row.project_id].project
    context = {
        "queue": queue,
        "waiting_count": queue.waiting_count,
        "rows": rows[:ROWS],
        "row_url": f"{queue.path}?{queue.query()}&chunk=".replace("?&", "?"),
        "later_url": len(rows) > ROWS and queue.url(start=rows[ROWS].pk),
        "first_url": queue.start and queue.url(start=None),
        "kinds": KINDS,
        "ranks": RANKS,
        "uncertainties": Uncertainty.values,
        "agents": agent_names(queue.actors),
        "last_action": last_action(queue.identity, queue.actors),
    }
    if chunk := chunk or (chunks.filter(pk=rows[0].pk).first() if rows else None):
        actor = queue.actors[chunk.project_id]
        chunk.project = actor.project
        # Commenting, or going into an edit or out of it, redraws the chunk, and that must not slip a change past.
        if chunk.pk == queue.chunk_id and (shown := shown_in(request.GET)):
            context["news"], seen = news_since(actor, chunk, shown), shown.revision
        is_first = not queue.start and chunk in rows[:1]
        context |= {
            "chunk": chunk,
            "detail": ChunkDetail(actor, chunk, seen),
            "next_id": queue.after(chunk.pk),
            "previous_id": None if is_first else queue.before(chunk.pk),
            "edit_form": queue.editing and actor.can_review and edit_form(actor, chunk.kind, chunk.latest.content),
        }
    template = "queue/panes.html" if HtmxDetails(request) else "queue/page.html"
    return render(request, template, context | extra, status=status)
