from collections import Counter
from typing import Any

from django import forms
from django.contrib import messages
from django.db.models import Count, Sum
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.utils import timezone

from learners.models import Attempt
from learners.roster import visible_learners, visible_records
from memory_site.lib.forms import refusals_shown_on
from memory_site.server.overview.contents import CLEARABLE, clear, statistics
from projects.actor import Actor
from projects.forms import ConfirmForm
from projects.models import Kind, Memory, MemoryStatus
from projects.views.access import posted, project_page
from reviews.audit.entries import entries
from reviews.ordering import awaiting_others


class ClearForm(ConfirmForm):
    kinds = forms.MultipleChoiceField(
        choices=[(kind, kind.replace("_", " ").capitalize()) for kind in CLEARABLE],
        widget=forms.CheckboxSelectMultiple,
        label="What to erase",
        help_text="Snippets and fixes that were kept from chunks go only if you tick their own kind.",
    )
    field_order = ["kinds"]


@project_page
def overview(request: HttpRequest, actor: Actor) -> HttpResponse:
    context = {
        "stats": (stats := statistics(actor.project)),
        "listed": _as_listed(actor, stats),
        "entries": entries(actor.project, list(actor.project.events.select_related("detail").order_by("-seq")[:8])),
        "builds": actor.project.builds.order_by("-id")[:5],
    }
    return render(request, "projects/overview.html", context)


def _as_listed(actor: Actor, stats: dict[str, Any]) -> dict[str, int]:
    """Count what this person will find behind each link, which is less than the project holds."""
    project, by_status = actor.project, stats["by_status"]
    past = Memory.objects.filter(project=project, expires_at__isnull=False, expires_at__lte=timezone.now())
    expired = Counter(past.values_list("kind", "status"))
    listed = {
        name: by_status[name].get(MemoryStatus.APPROVED, 0) - expired[kind, MemoryStatus.APPROVED]
        for name, kind in [("notes", Kind.NOTE), ("snippets", Kind.SNIPPET), ("fixes", Kind.FIX)]
    }
    listed["pending"] = by_status["chunks"].get("pending", 0) - sum(each.count() for each in awaiting_others([actor]))
    shared = project.conversations.filter(learner="")
    listed |= shared.aggregate(conversations=Count("id"), messages=Sum("message_count", default=0))
    if actor.groups:
        return listed | {
            "learners": visible_learners(actor).count(),
            "attempts": visible_records(actor, Attempt).count(),
        }
    return listed | {name: stats[name] for name in ("learners", "attempts")}


@project_page
def clear_project(request: HttpRequest, actor: Actor) -> HttpResponse:
    actor.must_own()
    form = ClearForm(posted(request))
    if form.is_valid():
        with refusals_shown_on(form):
            erased = clear(actor=actor, **form.cleaned_data)
            messages.success(request, f"Erased {sum(erased.values()):,} items. The audit log records it.")
            return redirect("overview", actor.project.slug)
    return render(request, "projects/clear.html", {"form": form})


urlpatterns = [path("", overview, name="overview"), path("settings/clear/", clear_project, name="clear")]
