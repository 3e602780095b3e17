"""Recording and deleting conversations and builds."""

from collections.abc import Sequence
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone

from memory_site.lib.database import purge_deleted_pages
from memory_site.lib.rows import save_all
from projects.actor import Actor
from projects.gate import gate
from projects.history import Turn
from projects.models import Build, Conversation, Message, Searchable
from projects.search.vectors import embed_rows


def add_messages(*, actor: Actor, items: Sequence[dict[str, Any]]) -> list[Message]:
    actor.must_write()
    project, items = actor.project, [actor.project.scrub(item) for item in items]
    names = [item.pop("conversation") for item in items]
    messages = [Message(project=project, **item) for item in items]
    embed_rows(messages)
    with project.writing():
        conversations = {each.name: each for each in project.conversations.filter(name__in=set(names))}
        for name, message, item in zip(names, messages, items, strict=True):
            # Timed under the lock, so that messages are in the same order by time and by id.
            message.created_at = moment = item.get("created_at") or timezone.now()
            if name not in conversations:
                conversations[name] = Conversation(project=project, name=name, created_at=moment, updated_at=moment)
            message.conversation = conversation = conversations[name]
            message.version = conversation.version = project.version
            conversation.message_count += 1
            conversation.created_at = min(conversation.created_at, moment)
            conversation.updated_at = max(conversation.updated_at, moment)
        save_all(list(conversations.values()))
        save_all(messages)
    return messages


def add_turns(*, actor: Actor, items: Sequence[dict[str, Any]]) -> list[Turn]:
    """A turn is the user's message and perhaps the assistant's; the last carries the build result."""
    groups = []
    for item in items:
        common = {name: item[name] for name in ("conversation", "created_at") if name in item}
        roles = ["user", "assistant"] if item.get("assistant") else ["user"]
        groups.append([common | {"role": role, "content": item[role]} for role in roles])
        groups[-1][-1]["build_result"] = item.get("build_result")
    messages = iter(add_messages(actor=actor, items=[item for group in groups for item in group]))
    return [Turn([next(messages) for _ in group]) for group in groups]


def add_builds(*, actor: Actor, items: Sequence[dict[str, Any]]) -> list[Build]:
    actor.must_write()
    builds = [Build(project=actor.project, **actor.project.scrub(item)) for item in items]
    with actor.project.writing():
        save_all(builds)
    return builds


def delete_history(*, actor: Actor, rows: QuerySet[Any]) -> int:
    """Delete rows of one kind for good. The log records how many."""
    actor.must_own()
    with actor.project.writing():
        return erase_rows(actor, rows.filter(project=actor.project))


def erase_rows(actor: Actor, rows: QuerySet[Any]) -> int:
    """Call it while holding the project's lock."""
    touched = list(Conversation.objects.filter(pk__in=rows.values("conversation"))) if rows.model is Message else []
    count = rows.only("pk").delete()[1].get(rows.model._meta.label, 0)
    for conversation in touched:
        conversation.message_count = conversation.messages.count()
    save_all(touched)
    if count:
        gate().record(actor, "history.deleted", kind=str(rows.model._meta.verbose_name_plural), count=count)
        if issubclass(rows.model, Searchable | Conversation):
            actor.project.discard_indexes()
        purge_deleted_pages()
    return count
