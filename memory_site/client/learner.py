from collections.abc import Iterator
from typing import Literal

from memory_site.client.api import Api
from memory_site.client.types import Context, Row

RecordKind = Literal[
    "attempts",
    "episodes",
    "concept-states",
    "sessions",
    "threads",
    "definitions",
    "connections",
    "preferences",
    "milestones",
    "costs",
]


class Learner:
    def __init__(self, api: Api, learner: str) -> None:
        self._api, self.id = api, learner

    def context(self, query: str = "", **options: object) -> Context:
        return self._api.post("learner-context/", {"learner": self.id, "query": query, **options})

    def predict(self, concept: str, **options: object) -> float:
        return self._api.get("predictions/", learner=self.id, concept=concept, **options)["predicted"]

    def attempt(self, concept: str, correct: bool, **fields: object) -> float:
        """Record an answer, and return the chance of success as it stood beforehand."""
        return self.record("attempts", concept=concept, correct=correct, **fields)["predicted"]

    def record(self, kind: RecordKind, /, **fields: object) -> Row:
        return self._api.post(f"{kind}/", fields | {"learner": self.id})

    def change(self, kind: RecordKind, record: int, /, **fields: object) -> Row:
        return self._api.call("PATCH", f"{kind}/{record}/", fields)

    def records(self, kind: RecordKind, /, **filters: object) -> Iterator[Row]:
        return self._api.each(f"{kind}/", learner=self.id, **filters)

    def search(self, query: str, **filters: object) -> list[Row]:
        return self._api.get("episodes/search/", learner=self.id, q=query, **filters)["results"]
