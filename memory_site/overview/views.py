from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path

from memory_site.lib.forms import refusals_shown_on
from memory_site.overview.contents import CLEARABLE, clear, statistics
from projects.actor import Actor
from projects.forms import ConfirmForm
from projects.views.access import posted, project_page
from reviews.views.audit import described


class ClearForm(ConfirmForm):
    kinds = forms.MultipleChoiceField(
        choices=[(kind, kind.replace("_", " ").capitalize()) for kind in CLEARABLE],
        widget=forms.CheckboxSelectMultiple,
        label="What to erase",
    )
    field_order = ["kinds"]


@project_page
def overview(request: HttpRequest, actor: Actor) -> HttpResponse:
    context = {
        "stats": statistics(actor.project),
        "rows": described(actor, list(actor.project.events.select_related("detail").order_by("-seq")[:8])),
        "builds": actor.project.builds.order_by("-id")[:5],
    }
    return render(request, "projects/overview.html", context)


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
