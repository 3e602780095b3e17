"""Documents, and how far the review of each has come."""

from django.db.models import Count, Exists, OuterRef, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from memory_site.lib import limits
from memory_site.lib.api.paging import page_of_names
from memory_site.lib.api.serializers import QuerySerializer, TextField
from memory_site.lib.forms import page_query
from memory_site.lib.types import Values
from projects.actor import Actor
from projects.views.access import project_page
from reviews.models import Chunk, Event
from reviews.ordering import awaiting_others

MAX_FILES = 50


class Browse(QuerySerializer):
    file_path = TextField(limits.MAX_PATH_LENGTH)
    cursor = TextField(limits.MAX_PATH_LENGTH)


@project_page
def files(request: HttpRequest, actor: Actor) -> HttpResponse:
    query, chunks = page_query(request, Browse), Chunk.objects.filter(project=actor.project)
    context: Values = {}
    if path := query.get("file_path"):
        events = Event.objects.filter(project=actor.project, subject=OuterRef("uid"), action="saveback.saved")
        saved = Exists(events.filter(created_at__gte=OuterRef("reviewed_at")))
        own = Chunk.objects.filter(pk__in=chunks.filter(file_path=path))
        paths, context["chunks"] = [path], own.annotate(is_saved=saved).order_by("id")[: limits.MAX_BATCH_SIZE]
    else:
        paths, context["cursor"] = page_of_names(chunks, "file_path", limit=MAX_FILES, cursor=query.get("cursor"))
    counts = {status: Count("id", filter=Q(status=status)) for status in ("approved", "pending", "draft")}
    # The link leads to the reader's own queue, which leaves out what they have approved already.
    for endorsed in awaiting_others([actor]):
        counts["pending"] = Count("id", filter=Q(status="pending") & ~Q(pk__in=endorsed))
    documents = chunks.filter(file_path__in=paths).values("file_path").annotate(total=Count("id"), **counts)
    return render(request, "queue/files.html", {"files": documents.order_by("file_path"), "path": path, **context})
