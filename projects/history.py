"""The recent part of a conversation."""

from dataclasses import dataclass
from typing import Any

from django.db.models import Q

from projects.models import Conversation, Message

DEFAULT_WINDOW = 32_000
MAX_MESSAGES = 200  # a turn with many tool calls is cut to its end


def turns_for(context_window: int) -> int:
    return 3 if context_window <= 32_768 else 10 if context_window <= 131_072 else 20


def last_messages(messages: Any, count: int) -> list[Message]:
    """Oldest first. Messages with the same time keep the order they were stored in."""
    return list(messages.defer("vector").order_by("-created_at", "-id")[:count])[::-1]


def recent_messages(conversation: Conversation, turns: int) -> list[Message]:
    """A turn starts at a user's message."""
    messages = last_messages(conversation.messages, MAX_MESSAGES)
    starts = [number for number, message in enumerate(messages) if message.role.lower() == "user"]
    return messages[starts[-turns] :] if len(starts) >= turns else messages


def around(conversation: Conversation, message: Message, *, before: int, after: int) -> list[Message]:
    earlier = Q(created_at__lt=message.created_at) | Q(created_at=message.created_at, id__lt=message.pk)
    later = conversation.messages.filter(created_at__gte=message.created_at).exclude(earlier).defer("vector")
    return last_messages(conversation.messages.filter(earlier), before) + list(
        later.order_by("created_at", "id")[:after]
    )


@dataclass
class Turn:
    messages: list[Message]

    @property
    def id(self) -> int:
        return self.messages[0].pk

    @property
    def first(self) -> Message:
        return self.messages[0]

    @property
    def user(self) -> str:
        return self._said_by("user")

    @property
    def assistant(self) -> str:
        return self._said_by("assistant")

    @property
    def build_result(self) -> Any:
        return next((each.build_result for each in reversed(self.messages) if each.build_result is not None), None)

    def _said_by(self, role: str) -> str:
        return "\n".join(message.content for message in self.messages if message.role.lower() == role)


def as_turns(messages: list[Message]) -> list[Turn]:
    turns: list[Turn] = []
    for message in messages:
        if not turns or message.role.lower() == "user":
            turns.append(Turn([]))
        turns[-1].messages.append(message)
    return turns
