"""What keys and conversations need to know of learners. The `learners` app registers it at start-up."""

from collections.abc import Mapping, Sequence
from typing import Protocol

from django.db.models import Model, QuerySet

from projects.actor import Actor


class Roster(Protocol):
    def enrol(self, actor: Actor, ids: Sequence[str]) -> object:
        """Create the learners that are new, and refuse any that the actor may not reach."""

    def ids_visible_to(self, actor: Actor) -> QuerySet[Model, Mapping[str, object]]: ...


_registered: list[Roster] = []


def register(implementation: Roster) -> None:
    _registered[:] = [implementation]


def roster() -> Roster:
    return _registered[0]
