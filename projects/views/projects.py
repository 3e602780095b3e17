from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from memory_site.lib.forms import changed_values, refusals_shown_on
from projects.actions.projects import change_settings, create_project, delete_project
from projects.actions.sharing import stop_sharing
from projects.actor import Actor
from projects.forms import ConfirmForm, NewProjectForm, SettingsForm
from projects.models import Member
from projects.views.access import posted, project_page, user_of


def home(request: HttpRequest) -> HttpResponse:
    slugs = list(Member.objects.filter(user=user_of(request)).values_list("project__slug", flat=True)[:2])
    if len(slugs) == 1:
        return redirect("queue", slugs[0])
    return redirect("all-queues" if slugs else "projects")


def projects(request: HttpRequest) -> HttpResponse:
    form = NewProjectForm(posted(request))
    if form.is_valid():
        with refusals_shown_on(form):
            project = create_project(owner=user_of(request), **form.cleaned_data)
            messages.success(request, f"Created {project.name}. Next, connect an agent.")
            return redirect("connect", project.slug)
    members = Member.objects.filter(user=user_of(request)).select_related("project").order_by("project__name")
    return render(request, "projects/list.html", {"form": form, "members": members})


@project_page
def settings(request: HttpRequest, actor: Actor) -> HttpResponse:
    actor.must_own()
    form = SettingsForm(posted(request), actor)
    if form.is_valid():
        with refusals_shown_on(form):
            change_settings(actor=actor, **changed_values(form))
            kept = " What others changed since you opened the page is kept." if form.moved else ""
            messages.success(request, f"Settings saved.{kept}")
            return redirect("settings", actor.project.slug)
    return render(request, "projects/settings.html", {"form": form, "confirm": ConfirmForm()})


@project_page
@require_POST
def delete(request: HttpRequest, actor: Actor) -> HttpResponse:
    actor.must_own()
    form = ConfirmForm(request.POST)
    if form.is_valid():
        with refusals_shown_on(form):
            delete_project(actor=actor, **form.cleaned_data)
            messages.success(request, f"Deleted {actor.project.name}.")
            return redirect("projects")
    form.fields["confirm"].widget.attrs["autofocus"] = True  # it is at the foot of the page
    return render(request, "projects/settings.html", {"form": SettingsForm(None, actor), "confirm": form}, status=400)


@project_page
@require_POST
def unshare(request: HttpRequest, actor: Actor) -> HttpResponse:
    stop_sharing(actor=actor, reader=request.POST.get("reader", ""))
    messages.success(request, "That project no longer reads this one.")
    return redirect("settings", actor.project.slug)
