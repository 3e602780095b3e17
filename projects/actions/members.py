from django.contrib.auth.models import User
from django.contrib.auth.tokens import default_token_generator
from django.urls import reverse
from django.utils.http import urlsafe_base64_encode

from memory_site.lib.api.serializers import validated
from memory_site.lib.errors import Conflict, Invalid
from projects.actor import Actor
from projects.gate import gate
from projects.inputs import NewMemberSerializer
from projects.models import Member, Role


def add_member(*, actor: Actor, username: str, role: str, groups: list[str] | None = None) -> tuple[Member, bool]:
    """Give someone a role, creating their account if it is new. Says whether they just joined."""
    actor.must_own()
    given = validated(NewMemberSerializer, {"username": username, "role": role, "groups": groups})
    username, role = User.normalize_username(given["username"]), given["role"]
    if role == Role.OWNER and groups:
        raise Invalid("An owner sees every learner.", field="groups")
    with actor.project.writing():
        user = User.objects.filter(username__iexact=username).first() or User.objects.create_user(username)
        member = actor.project.members.filter(user=user).first()
        joined = member is None
        if member is None:
            if _invited_elsewhere(actor, user):
                raise Conflict(f"{username} must first accept an invitation to another project.", field="username")
            member = Member.objects.create(project=actor.project, user=user, role=role, groups=groups or [])
            gate().record(actor, "member.added", member=user.username, role=role, groups=member.groups)
        elif member.role != role or groups not in (None, member.groups):
            _keep_an_owner(actor, member)
            member.role = role
            member.groups = [] if role == Role.OWNER else member.groups if groups is None else groups
            member.save(update_fields=["role", "groups"])
            gate().record(actor, "member.changed", member=user.username, role=role, groups=member.groups)
    return member, joined


def remove_member(*, actor: Actor, member: Member) -> None:
    """Their keys go with them."""
    actor.must_own()
    with actor.project.writing():
        _keep_an_owner(actor, member)
        user = member.user
        member.delete()
        gate().record(actor, "member.removed", member=user.username)
        # Otherwise their old invitation would open whichever project added the name next.
        if not (user.has_usable_password() or user.is_staff or user.memberships.exists()):
            user.delete()


def invitation_path(*, actor: Actor, member: Member) -> str | None:
    """A one-time link on which a new member chooses a password; None once they have one."""
    user = member.user
    if not actor.is_owner or user.has_usable_password() or _invited_elsewhere(actor, user):
        return None
    uid = urlsafe_base64_encode(str(user.pk).encode())
    return reverse("invitation", args=[uid, default_token_generator.make_token(user)])


def _invited_elsewhere(actor: Actor, user: User) -> bool:
    """Whoever holds an invitation gets the account, so it must open no project that is not theirs."""
    if actor.is_operator or user.has_usable_password():
        return False
    owned = Member.objects.filter(user__username=actor.name, role=Role.OWNER).values("project")
    return user.is_staff or user.memberships.exclude(project__in=owned).exists()


def _keep_an_owner(actor: Actor, leaving: Member) -> None:
    owners = list(actor.project.members.filter(role=Role.OWNER)[:2])
    if owners == [leaving] and not actor.is_operator:
        raise Conflict("A project needs an owner. Make someone else an owner first.")
