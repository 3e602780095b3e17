"""Agents' keys and shares last only as long as the person who made them is an owner."""

from django.db.models import QuerySet
from django.utils.text import get_text_list

from projects.actions.keys import revoke_key
from projects.actions.sharing import end_share
from projects.actor import Actor
from projects.models import Key, Member, Project, Role


def live_agent_keys(project: Project) -> QuerySet[Key]:
    return project.keys.filter(member=None, revoked_at=None).order_by("id")


def grants_of(member: Member) -> str:
    """Name what would end if the member stopped being an owner."""
    if member.role != Role.OWNER:
        return ""
    identity = Actor.of_member(member).identity
    keys = [f"the key of {key.agent}" for key in live_agent_keys(member.project).filter(made_by=identity)]
    shares = [f"the share with {reader.name}" for reader in member.project.readers.filter(shared_by=identity)]
    return get_text_list([*keys, *shares], "and")


def end_grants_of_former_owners(actor: Actor) -> None:
    actor.project.assert_locked()
    project = actor.project
    names = project.members.filter(role=Role.OWNER, user__is_active=True).values_list("user__username", flat=True)
    owners = [f"user:{name}" for name in names]
    for key in live_agent_keys(project).filter(made_by__startswith="user:").exclude(made_by__in=owners):
        revoke_key(actor=actor, key=key)
    for reader in project.readers.filter(shared_by__startswith="user:").exclude(shared_by__in=owners):
        end_share(actor, reader=reader, source=project)
