"""Pages that decide on many chunks at once."""

from django.contrib import messages
from django.db.models import F
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from memory_site.lib import limits
from memory_site.lib.api.serializers import Query, Time
from memory_site.lib.forms import page_query
from projects.actor import Actor
from projects.models import Key
from projects.views.access import project_page
from reviews.actions.bulk import decide_many
from reviews.actions.withdraw import withdraw_key_work
from reviews.forms import bulk_decision
from reviews.models import Chunk
from reviews.views.place import Place


@project_page
def several(request: HttpRequest, actor: Actor) -> HttpResponse:
    actor.must_review()
    place = Place(request, actor)
    if request.method == "POST":
        given = bulk_decision(request.POST.get("decision"), request.POST.getlist("seen"), request.POST.get("comment"))
        results = decide_many(actor=actor, **given)
        messages.add_message(request, messages.WARNING if results.skipped else messages.SUCCESS, str(results))
        return redirect(request.get_full_path())
    rows = place.matching.values("id", "title", "kind", "agent", "risk", revision=F("latest__number"))
    return render(request, "queue/several.html", {"place": place, "rows": rows[: limits.BATCH]})


class Period(Query):
    since = Time()
    until = Time()


@project_page
def key_work(request: HttpRequest, actor: Actor, pk: int) -> HttpResponse:
    key = get_object_or_404(Key, project=actor.project, pk=pk)
    confirm = request.POST.get("confirm", "")
    withdrawal = withdraw_key_work(actor=actor, key=key.prefix, confirm=confirm, **page_query(request, Period))
    if withdrawal.done:
        messages.success(request, f"Revoked {len(withdrawal.chunks):,}.")
        return redirect(request.get_full_path())
    rows = Chunk.objects.filter(pk__in=withdrawal.chunks[: limits.BATCH]).order_by("id")
    return render(request, "queue/key_work.html", {"key": key, "withdrawal": withdrawal, "rows": rows})
