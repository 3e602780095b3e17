"""What memory needs from review. The `reviews` app implements it and registers at start-up."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Protocol

from django.db.models import Exists, QuerySet

from projects.actor import Actor
from projects.models import Memory
from projects.models.content import Content


@dataclass(frozen=True)
class Shown:
    """What someone had before them when they decided or edited."""

    revision: int
    as_of: int | None = None  # the last event in the project's log then; None leaves others' decisions unchecked


NOTHING_SHOWN = Shown(0, 0)  # for a form that does not say what it showed, and so is stale


@dataclass(frozen=True)
class Proposal:
    memory: Memory  # a stored memory to change, or an unsaved one to add
    given: Content  # the fields that the proposer set
    at: datetime | None = None  # when it was first written, if elsewhere
    shown: Shown | None = None
    sent_as: str = ""  # its fingerprint before redaction, as it may have been stored under other rules


@dataclass(frozen=True)
class Outcome:
    memory: Memory
    created: bool = False
    changed: bool = False  # whether a reviewer changed a memory that was there already
    reason: str = ""  # why the same text was turned down before


@dataclass(frozen=True)
class Review:
    """Where a memory's latest revision stands."""

    chunk: int
    revision: int
    status: str
    comment: str


@dataclass(frozen=True)
class Preview:
    """What saving a memory's form would approve, and what it would set aside. Each field is a name and its text."""

    held: list[tuple[str, str]]
    waiting: list[tuple[str, str]]  # a change that awaits review, if there is one

    @property
    def replaced(self) -> list[tuple[str, str]]:
        return [(name, text) for name, text in self.held if name.startswith("replaces ")]


class Gate(Protocol):
    def propose(self, actor: Actor, proposals: Sequence[Proposal]) -> list[Outcome]: ...

    def must_be_as_shown(self, actor: Actor, memory: Memory, shown: Shown) -> None:
        """Refuse, saying what happened, if the memory's review has moved on since it was shown."""

    def preview(self, memory: Memory) -> Preview: ...

    def is_replaced(self, actor: Actor, memory: Memory) -> bool:
        """Return whether an approved memory stands in this one's place."""

    def approvers(self, memory: Memory) -> list[str]:
        """Return everyone whose approval the memory's text rests on."""

    def revoke(self, actor: Actor, memories: Sequence[Memory], comment: str) -> None: ...

    def flag(self, actor: Actor, memory: Memory) -> None:
        """Put approved memory before a reviewer again, without withdrawing it."""

    def note_demand(self, memories: Sequence[int]) -> None:
        """Record that an agent searched for these memories while they awaited review."""

    def erase(self, actor: Actor, memories: QuerySet[Memory]) -> int: ...

    def reviews(self, actor: Actor, memories: Sequence[Memory]) -> dict[int, Review]: ...

    def sent_by(self, actor: Actor) -> Exists:
        """Return the condition for memories whose latest revision this agent sent."""


_registered: list[Gate] = []


def register(implementation: Gate) -> None:
    _registered[:] = [implementation]


def gate() -> Gate:
    return _registered[0]
