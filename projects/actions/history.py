"""Recording and deleting conversations and builds."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone

from memory_site.lib.bulk import save_all
from projects.actor import Actor
from projects.audit import record_event
from projects.history import Turn
from projects.models import Build, Conversation, Message, Searchable
from projects.models.conversations import THE_LEARNER
from projects.roster import roster
from projects.search.vectors import embed_rows
from projects.visibility import possibly_meant, visible_conversations, whose_is_it


def add_messages(*, actor: Actor, items: Sequence[dict[str, Any]]) -> list[Message]:
    actor.must_write()
    project, items = actor.project, [actor.project.scrub(item) for item in items]
    names = [(item.pop("conversation"), _learner_of(actor, item.pop("learner", None))) for item in items]
    messages = [Message(project=project, **item) for item in items]
    embed_rows(messages)
    with project.writing():
        conversations = _open_conversations(actor, names)
        for name, message, item in zip(names, messages, items, strict=True):
            # Timed under the lock, so that messages are in the same order by time and by id.
            message.created_at = moment = item.get("created_at") or timezone.now()
            message.conversation = conversation = conversations[name]
            if not conversation.message_count:
                conversation.created_at = conversation.updated_at = moment
            message.version = conversation.version = project.version
            conversation.message_count += 1
            conversation.created_at = min(conversation.created_at, moment)
            conversation.updated_at = max(conversation.updated_at, moment)
        save_all(conversations.values())
        Message.objects.bulk_create(messages)
    return messages


def _learner_of(actor: Actor, given: str | None) -> str | None:
    return given or actor.learner or given


def _open_conversations(
    actor: Actor, names: list[tuple[str, str | None]]
) -> dict[tuple[str, str | None], Conversation]:
    """Return the conversation for each name and learner, which may be new."""
    roster().enrol(actor, [learner for _, learner in names if learner])
    namesakes: dict[str, dict[str, Conversation]] = defaultdict(dict)
    for each in visible_conversations(actor).filter(name__in={name for name, _ in names}):
        namesakes[each.name][each.learner] = each
    writer, found = THE_LEARNER if actor.learner else actor.identity, {}
    for name, learner in sorted(dict.fromkeys(names), key=lambda pair: pair[1] is None):
        by_learner = namesakes[name]
        # To guess would either show a learner someone else's words, or put theirs where every agent searches.
        if learner is None and any(each.learner for each in possibly_meant(actor, by_learner.values())):
            raise whose_is_it(name)
        new = Conversation(project=actor.project, name=name, learner=learner or "", started_by=writer)
        found[name, learner] = conversation = by_learner.setdefault(new.learner, new)
        if not conversation.was_written_by(writer):
            conversation.joined_by.append(writer)
    return found


def add_turns(*, actor: Actor, items: Sequence[dict[str, Any]]) -> list[Turn]:
    """A turn is the user's message and perhaps the assistant's; the last carries the build result."""
    groups = []
    for item in items:
        common = {name: item[name] for name in ("conversation", "learner", "created_at") if name in item}
        roles = ["user", "assistant"] if item.get("assistant") else ["user"]
        groups.append([common | {"role": role, "content": item[role]} for role in roles])
        groups[-1][-1]["build_result"] = item.get("build_result")
    messages = iter(add_messages(actor=actor, items=[item for group in groups for item in group]))
    return [Turn([next(messages) for _ in group]) for group in groups]


def add_builds(*, actor: Actor, items: Sequence[dict[str, Any]]) -> list[Build]:
    actor.must_write()
    builds = [Build(project=actor.project, **actor.project.scrub(item)) for item in items]
    with actor.project.writing():
        Build.objects.bulk_create(builds)
    return builds


def delete_history(*, actor: Actor, rows: QuerySet[Any]) -> int:
    """Delete rows of one kind for good. The log records how many."""
    actor.must_own()
    with actor.project.writing():
        return erase_rows(actor, rows.filter(project=actor.project))


def erase_rows(actor: Actor, rows: QuerySet[Any]) -> int:
    actor.project.assert_locked()
    touched = list(Conversation.objects.filter(pk__in=rows.values("conversation"))) if rows.model is Message else []
    count = rows.only("pk").delete()[1].get(rows.model._meta.label, 0)
    for conversation in touched:
        conversation.message_count = conversation.messages.count()
    Conversation.objects.bulk_update(touched, ["message_count"])
    if count:
        record_event(actor, "history.deleted", kind=str(rows.model._meta.verbose_name_plural), count=count)
        if issubclass(rows.model, Searchable | Conversation):
            actor.project.note_deletion()
        actor.project.forget_copies()
    return count
