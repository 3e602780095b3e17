"""What keys and conversations need to know of learners. The `learners` app registers it at start-up."""

from collections.abc import Sequence
from typing import Any, Protocol

from django.db.models import QuerySet

from projects.actor import Actor


class Roster(Protocol):
    def enrol(self, actor: Actor, ids: Sequence[str]) -> Any:
        """Create the learners that are new, and refuse any that the actor may not reach."""

    def ids_visible_to(self, actor: Actor) -> QuerySet[Any]: ...


_registered: list[Roster] = []


def register(implementation: Roster) -> None:
    _registered[:] = [implementation]


def roster() -> Roster:
    return _registered[0]
