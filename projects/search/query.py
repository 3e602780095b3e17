"""A question put to the index, and what comes back."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from memory_site.lib.search.keywords import terms
from projects.search.vectors import embed_query


@dataclass
class Question:
    """Analysed once, however many shelves it is put to."""

    text: str

    @cached_property
    def words(self) -> list[str]:
        return terms(self.text)

    @cached_property
    def vector(self) -> bytes | None:
        return embed_query(self.text)

    @property
    def mode(self) -> str:
        return "keyword" if self.vector is None else "hybrid"


@dataclass
class Hit:
    id: int
    score: float
    why: dict[str, float] = field(default_factory=dict)  # the parts that add up to the score
    row: Any = None


def reread(hits: list[Hit], rows: Any) -> list[Hit]:
    """Keep the hits that the database still offers, so a stale index can leak nothing."""
    found = {row.pk: row for row in rows.filter(pk__in=[hit.id for hit in hits])} if hits else {}
    for hit in hits:
        hit.row = found.get(hit.id)
    return [hit for hit in hits if hit.row is not None]
