"""Whoever holds an invitation gets the account, so it must never open a project that they were not asked into."""

from collections.abc import Iterable

from django.contrib.auth.models import User
from django.contrib.auth.tokens import default_token_generator
from django.urls import reverse
from django.utils.http import urlsafe_base64_encode

from projects.actor import Actor
from projects.audit import record_event
from projects.models import Member, Project, Role


def admit(project: Project, user: User, role: str, groups: list[str]) -> Member:
    """Make someone a member. Their open invitation ends, unless all who could have copied it own this project too."""
    if not user.has_usable_password():
        owners = Member.objects.filter(role=Role.OWNER).exclude(user=user)
        elsewhere = owners.filter(project__members__user=user)
        here = owners.filter(project=project).values("user")
        if not user.memberships.exists() or elsewhere.exclude(user__in=here).exists():
            cancel_invitations([user])
    return Member.objects.create(project=project, user=user, role=role, groups=groups)


def cancel_invitations(users: Iterable[User]) -> None:
    """End the links that were made so far."""
    for user in users:
        if user.has_usable_password():
            continue
        user.set_unusable_password()  # a new random value, which the link's token covers
        user.save(update_fields=["password"])


def cancel_copied_invitations(actor: Actor, users: Iterable[User]) -> None:
    """End the links that a former owner could have copied, and log it, so that an upgrade spares later ones."""
    for user in users:
        if not user.has_usable_password():
            cancel_invitations([user])
            record_event(actor, "invitation.cancelled", member=user.username)


def forget_invited(users: Iterable[User]) -> None:
    """After people have lost a project: end their invitations, and delete the accounts that have no use left."""
    for user in users:
        if user.has_usable_password() or user.is_staff or user.memberships.exists():
            cancel_invitations([user])
        else:
            user.delete()


def invitation_path(*, actor: Actor, member: Member) -> str | None:
    """Return a one-time link on which a new member chooses a password; None once they have one."""
    user = member.user
    if not actor.is_owner or user.has_usable_password() or is_invited_elsewhere(actor, user):
        return None
    uid = urlsafe_base64_encode(str(user.pk).encode())
    return reverse("invitation", args=[uid, default_token_generator.make_token(user)])


def is_invited_elsewhere(actor: Actor, user: User) -> bool:
    if actor.is_operator or user.has_usable_password():
        return False
    owned = Member.objects.filter(user__username=actor.name, role=Role.OWNER).values("project")
    return user.is_staff or user.memberships.exclude(project__in=owned).exists()
