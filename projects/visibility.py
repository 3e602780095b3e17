"""What an actor may read of a project's memory and keys."""

from collections.abc import Collection, Sequence
from uuid import UUID

from django.db.models import Q, QuerySet

from memory_site.lib.errors import Invalid
from projects.actor import Actor
from projects.gate import gate
from projects.models import Conversation, Key, Memory, MemoryStatus, Message, Project, Role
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


def conversation_named(actor: Actor, name: str, learner: str | None = None) -> Conversation | None:
    """Find a conversation to read. A name alone reaches a learner's only for someone who wrote to it."""
    learner, namesakes = learner or actor.learner or learner, visible_conversations(actor).filter(name=name)
    if learner is not None:
        return namesakes.filter(learner=learner).first()
    found = possibly_meant(actor, list(namesakes))
    if len(found) > 1 or any(each.learner and not each.was_written_by(actor.identity) for each in found):
        raise whose_is_it(name)
    return found[0] if found else None


def possibly_meant(actor: Actor, namesakes: Collection[Conversation]) -> list[Conversation]:
    """Return the conversations of one name that the actor may have in mind when they name no learner."""
    found = [each for each in namesakes if not each.learner or each.was_written_by(actor.identity)]
    if any(each.was_written_by(actor.identity) for each in found):
        return found
    # Release 0.1.0 recorded no writers. A learner with a key is taken to have begun theirs; else any tutor may have.
    unknown = [each for each in namesakes if each.learner and not each.started_by]
    keyed = set(actor.project.keys.values_list("learner", flat=True)) if unknown else set()
    return found + [each for each in unknown if each.learner not in keyed]


def whose_is_it(name: str) -> Invalid:
    return Invalid(
        f'A learner has a conversation named {name!r}. Say whose this is, or "" for nobody.', field="learner"
    )
