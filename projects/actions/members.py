from django.contrib.auth.models import User

from memory_site.lib.api.serializers import validated
from memory_site.lib.errors import Conflict, Invalid
from projects.actions.grants import end_grants_of_former_owners
from projects.actions.invitations import admit, cancel_copied_invitations, forget_invited, is_invited_elsewhere
from projects.actor import Actor
from projects.audit import record_event
from projects.inputs import NewMemberSerializer
from projects.models import Member, Role


def add_member(*, actor: Actor, username: str, role: str, groups: list[str] | None = None) -> tuple[Member, bool]:
    """Give someone a role, whether or not they are a member yet. Return whether they just joined."""
    actor.must_own()
    with actor.project.writing():
        if member := _member_named(actor, username):
            return change_member(actor=actor, member=member, role=role, groups=groups), False
        return invite_member(actor=actor, username=username, role=role, groups=groups), True


def invite_member(*, actor: Actor, username: str, role: str, groups: list[str] | None = None) -> Member:
    """Add someone who is not a member yet, creating their account if it is new."""
    actor.must_own()
    role = _checked_role(username, role, groups)
    with actor.project.writing():
        if member := _member_named(actor, username):
            raise Conflict(
                f"{member.user} is {member.role} here already. Change their role in the list.", field="username"
            )
        username = User.normalize_username(username.strip())
        user = User.objects.filter(username__iexact=username).first() or User.objects.create_user(username)
        if is_invited_elsewhere(actor, user):
            raise Conflict(f"{username} must first accept an invitation to another project.", field="username")
        member = admit(actor.project, user, role, groups or [])
        record_event(actor, "member.added", member=user.username, role=role, groups=member.groups)
    return member


def change_member(*, actor: Actor, member: Member, role: str | None = None, groups: list[str] | None = None) -> Member:
    actor.must_own()
    with actor.project.writing():
        member = _as_stored(actor, member)
        role = _checked_role(member.user.username, role or member.role, groups)
        if member.role == role and groups in (None, member.groups):
            return member
        _keep_an_owner(actor, member)
        was_owner, member.role = member.role == Role.OWNER, role
        member.groups = [] if role == Role.OWNER else member.groups if groups is None else groups
        member.save(update_fields=["role", "groups"])
        record_event(actor, "member.changed", member=member.user.username, role=role, groups=member.groups)
        if was_owner:
            shut_out_former_owners(actor)
    return member


def remove_member(*, actor: Actor, member: Member) -> None:
    """Remove someone with their own keys, and end what they opened as an owner."""
    actor.must_own()
    with actor.project.writing():
        member = _as_stored(actor, member)
        _keep_an_owner(actor, member)
        member.delete()
        record_event(actor, "member.removed", member=member.user.username)
        forget_invited([member.user])
        if member.role == Role.OWNER:
            shut_out_former_owners(actor)


def shut_out_former_owners(actor: Actor) -> None:
    actor.project.assert_locked()
    end_grants_of_former_owners(actor)
    cancel_copied_invitations(actor, User.objects.filter(memberships__project=actor.project))


def _member_named(actor: Actor, username: str) -> Member | None:
    members = actor.project.members.select_related("user")
    return members.filter(user__username__iexact=User.normalize_username(username.strip())).first()


def _as_stored(actor: Actor, member: Member) -> Member:
    stored = actor.project.members.select_related("user").filter(pk=member.pk).first()
    if stored is None:
        raise Conflict(f"{member.user} is no longer a member.")
    return stored


def _checked_role(username: str, role: str, groups: list[str] | None) -> str:
    role = validated(NewMemberSerializer, {"username": username, "role": role, "groups": groups})["role"]
    if role == Role.OWNER and groups:
        raise Invalid("An owner sees every learner.", field="groups")
    return role


def _keep_an_owner(actor: Actor, leaving: Member) -> None:
    owners = list(actor.project.members.filter(role=Role.OWNER)[:2])
    if owners == [leaving] and not actor.is_operator:
        raise Conflict("A project needs an owner. Make someone else an owner first.")
