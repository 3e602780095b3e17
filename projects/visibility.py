"""What an actor may read of a project's memory and keys."""

from collections.abc import Sequence
from uuid import UUID

from django.db.models import Q, QuerySet

from memory_site.lib.errors import Invalid
from projects.actor import Actor
from projects.gate import gate
from projects.models import Conversation, Key, Memory, MemoryStatus, Message, Project, Role
from projects.models.conversations import THE_LEARNER
from projects.models.memory import MemoryQuerySet, trusted_statuses
from projects.roster import roster


def visible_memories(actor: Actor) -> MemoryQuerySet:
    """Return all memories for a person. An agent sees what is or was served, and what it sent itself."""
    memories = Memory.objects.filter(project=actor.project).defer("vector")
    if actor.is_agent:
        statuses = [*trusted_statuses(actor.project)[actor.project.pk], MemoryStatus.SUPERSEDED]
        return memories.filter(Q(status__in=statuses) | Q(gate().sent_by(actor)))
    return memories


def shared_memories(actor: Actor) -> MemoryQuerySet:
    return Memory.objects.served(actor.project).filter(project=actor.project.shared_id or 0).defer("vector")


def linked_ids(actor: Actor, memories: Sequence[Memory]) -> dict[UUID | None, int]:
    """Return the ids of what these memories supersede or are superseded by."""
    uids = {uid for memory in memories for uid in (memory.supersedes, memory.superseded_by) if uid}
    if not uids:
        return {}
    return dict(Memory.objects.filter(project=actor.project, uid__in=uids).values_list("uid", "id"))


def visible_keys(actor: Actor) -> QuerySet[Key]:
    actor.must_be_person()
    keys = actor.project.keys.select_related("member__user")
    return keys if actor.is_owner else keys.filter(member__user__username=actor.name)


def shareable_projects(actor: Actor) -> QuerySet[Project]:
    """Return the projects whose memory the actor may open to this one: it takes the owner of both."""
    others = Project.objects.exclude(pk=actor.project.pk).order_by("slug")
    return others if actor.is_operator else others.filter(members__user__username=actor.name, members__role=Role.OWNER)


def visible_conversations(actor: Actor) -> QuerySet[Conversation]:
    return Conversation.objects.filter(_whose(actor, "learner"), project=actor.project)


def visible_messages(actor: Actor) -> QuerySet[Message]:
    return Message.objects.filter(_whose(actor, "conversation__learner"), project=actor.project)


def _whose(actor: Actor, field: str) -> Q:
    if actor.learner:
        return Q(**{field: actor.learner})
    return Q(**{field: ""}) | Q(**{f"{field}__in": roster().ids_visible_to(actor)}) if actor.groups else Q()


def conversation_named(actor: Actor, name: str, learner: str = "") -> Conversation | None:
    """Find a conversation to read. Learners may each have one of the same name."""
    learner, namesakes = learner or actor.learner, visible_conversations(actor).filter(name=name)
    exact = namesakes.filter(learner=learner).first()
    if exact or learner:
        return exact
    # A learner must not get their words into another agent's context by choosing its conversation's name.
    found = list(namesakes.exclude(started_by=THE_LEARNER)[:2])
    if len(found) > 1:
        raise Invalid("Several learners have a conversation of this name. Say whose it is.", field="learner")
    return found[0] if found else None
