"""A question put to the index, and what comes back."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeVar

import numpy as np
from django.db.models import Model
from django.utils.functional import cached_property
from numpy.typing import NDArray

from memory_site.lib.raw_select import raw_in_bulk
from memory_site.lib.render.code import LANGUAGES
from memory_site.lib.search.corpus import best
from memory_site.lib.search.keywords import Mask
from memory_site.lib.search.words import identifiers, query_words
from projects.models import Memory, Project
from projects.search.vectors import embed_query

M = TypeVar("M", bound=Model)

UNRELATED = 0.15  # a cosine below this, with no word in common, is noise
_SETTING = frozenset(query_words("using " + " ".join(LANGUAGES)))  # "… using Python" says little about the topic


@dataclass
class Question:
    """Analysed once, however many indexes it is put to."""

    text: str

    @cached_property
    def words(self) -> list[str]:
        return query_words(self.text)

    @cached_property
    def topic(self) -> list[str]:
        return [word for word in self.words if word not in _SETTING] or self.words

    @cached_property
    def identifiers(self) -> list[str]:
        return identifiers(self.text)

    @cached_property
    def vector(self) -> bytes | None:
        return embed_query(self.text)


@dataclass
class Hit:
    id: int
    score: float
    why: dict[str, float] = field(default_factory=dict)  # the parts that add up to the score
    row: Any = None


def top_hits(
    ids: NDArray[np.int64], parts: Mapping[str, NDArray[np.floating]], related: Mask | bool, limit: int
) -> list[Hit]:
    """Return the best of the related candidates, by the sum of the parts."""
    table = np.array(list(parts.values()), np.float64)
    scores = table.sum(axis=0)
    places = best(np.where(related, scores, -np.inf), limit, floor=-np.inf)
    rows = zip(ids[places].tolist(), scores[places].tolist(), table[:, places].T.round(4).tolist(), strict=True)
    return [
        Hit(pk, round(score, 6), {name: value for name, value in zip(parts, values, strict=True) if value})
        for pk, score, values in rows
    ]


def merged(hits: list[Hit], limit: int) -> list[Hit]:
    return sorted(hits, key=lambda hit: -hit.score)[:limit]


def reread(hits: list[Hit], table: type[M], allowed: Callable[[M], bool]) -> list[Hit]:
    """Keep the hits that the database still has and allows, so a stale index can leak nothing."""
    found = {pk: row for pk, row in raw_in_bulk(table, [hit.id for hit in hits]).items() if allowed(row)}
    for hit in hits:
        hit.row = found.get(hit.id)
    return [hit for hit in hits if hit.row is not None]


def served(hits: list[Hit], project: Project) -> list[Hit]:
    return reread(hits, Memory, lambda memory: memory.is_served_in(project))
