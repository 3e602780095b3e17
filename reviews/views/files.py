"""Documents, and how far the review of each has come."""

from django.core.paginator import Paginator
from django.db.models import Count, Exists, OuterRef, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from memory_site.lib import limits
from projects.actor import Actor
from projects.views.access import project_page
from reviews.models import Chunk, Event, Status


@project_page
def files(request: HttpRequest, actor: Actor) -> HttpResponse:
    chunks = Chunk.objects.filter(project=actor.project, file_path__gt="")
    context = {}
    if path := request.GET.get("file_path"):
        chunks = chunks.filter(file_path=path)
        events = Event.objects.filter(project=actor.project, subject=OuterRef("uid"), action="saveback.saved")
        saved = Exists(events.filter(created_at__gte=OuterRef("reviewed_at")))
        context["chunks"] = chunks.annotate(is_saved=saved).order_by("id")[: limits.BATCH]
    counts = {status: Count("id", filter=Q(status=status)) for status in ("approved", "pending", Status.DRAFT.value)}
    documents = chunks.values("file_path").annotate(total=Count("id"), **counts).order_by("file_path")
    page = Paginator(documents, 100).get_page(request.GET.get("page"))
    return render(request, "queue/files.html", {"page": page, "path": path, **context})
