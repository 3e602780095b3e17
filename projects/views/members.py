from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from memory_site.lib.errors import Conflict, NotFound
from memory_site.lib.forms import changed_values, refusals_shown_on
from projects.actions.grants import grants_of
from projects.actions.invitations import invitation_path
from projects.actions.members import change_member, invite_member, remove_member
from projects.actor import Actor
from projects.forms import ChangeMemberForm, InviteForm
from projects.models import Member
from projects.views.access import posted, project_page


@project_page
def members(request: HttpRequest, actor: Actor) -> HttpResponse:
    form = InviteForm(posted(request))
    if form.is_bound:
        actor.must_own()
    if form.is_valid():
        with refusals_shown_on(form):
            member = invite_member(actor=actor, **form.cleaned_data)
            messages.success(request, f"{member.user} is now {member.role}.")
            return redirect("members", actor.project.slug)
    return _render(request, actor, form, {})


@project_page
@require_POST
def change(request: HttpRequest, actor: Actor, pk: int) -> HttpResponse:
    actor.must_own()
    member = _member(actor, pk)
    form, grants = ChangeMemberForm(request.POST, member), grants_of(member)
    if form.is_valid():
        with refusals_shown_on(form):
            member = change_member(actor=actor, member=member, **changed_values(form))
            ended = f" That ended {grants}." if grants and not grants_of(member) else ""
            messages.success(
                request, f"{member.user} is {'now' if form.has_changed() else 'still'} {member.role}.{ended}"
            )
            return redirect("members", actor.project.slug)
    return _render(request, actor, InviteForm(), {pk: form})


@project_page
@require_POST
def remove(request: HttpRequest, actor: Actor, pk: int) -> HttpResponse:
    member = _member(actor, pk)
    name, grants = member.user.username, grants_of(member)
    try:
        remove_member(actor=actor, member=member)
    except Conflict as refusal:
        messages.error(request, f"{name} was not removed. {refusal}")
        return redirect("members", actor.project.slug)
    messages.success(request, f"Removed {name}." + (f" That ended {grants}." if grants else ""))
    return redirect("projects") if name == actor.name else redirect("members", actor.project.slug)


def _member(actor: Actor, pk: int) -> Member:
    member = actor.project.members.select_related("user").filter(pk=pk).first()
    if member is None:
        raise NotFound("That person is no longer a member.")
    return member


def _render(request: HttpRequest, actor: Actor, form: InviteForm, refused: dict[int, ChangeMemberForm]) -> HttpResponse:
    rows = []
    for member in actor.project.members.select_related("user").order_by("user__username"):
        path = invitation_path(actor=actor, member=member)
        row = {"member": member, "invitation": path and request.build_absolute_uri(path), "grants": grants_of(member)}
        rows.append(row | {"form": refused.get(member.pk) or ChangeMemberForm(None, member)})
    return render(request, "projects/members.html", {"form": form, "rows": rows})
