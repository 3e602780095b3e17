from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from memory_site.lib.forms import refusals_shown_on
from projects.actions.members import add_member, invitation_path, remove_member
from projects.actor import Actor
from projects.forms import MemberForm
from projects.models import Role
from projects.views.access import posted, project_page


@project_page
def members(request: HttpRequest, actor: Actor) -> HttpResponse:
    form = MemberForm(posted(request))
    if form.is_bound:
        actor.must_own()
    if form.is_valid():
        with refusals_shown_on(form):
            member, _ = add_member(actor=actor, **form.cleaned_data)
            messages.success(request, f"{member.user} is now {member.role}.")
            return redirect("members", actor.project.slug)
    rows = []
    for member in actor.project.members.select_related("user").order_by("user__username"):
        path = invitation_path(actor=actor, member=member)
        rows.append((member, path and request.build_absolute_uri(path)))
    return render(request, "projects/members.html", {"form": form, "rows": rows, "roles": Role.values})


@project_page
@require_POST
def remove(request: HttpRequest, actor: Actor, pk: int) -> HttpResponse:
    member = get_object_or_404(actor.project.members.select_related("user"), pk=pk)
    name = member.user.username
    remove_member(actor=actor, member=member)
    messages.success(request, f"Removed {name}.")
    return redirect("projects") if name == actor.name else redirect("members", actor.project.slug)
