"""Hybrid search over notes, snippets and fixes."""

import math
import time
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from memory_site.lib.search.corpus import Corpus, Entry, best
from memory_site.lib.search.shelves import opened
from projects.models import Kind, Memory, MemoryStatus, Project
from projects.models.memory import IDENTITY, as_text, served_statuses
from projects.search.query import Hit, Question, reread
from projects.search.shelf import ProjectShelf
from projects.search.vectors import usable

KINDS = Kind.values
STATUSES = MemoryStatus.values
KEYWORD_CANDIDATES = 100
KEYWORD_WEIGHT = np.array([0.3, 0.1, 0.3], np.float32)  # by kind
UNRELATED = 0.15  # a cosine below this, with no word in common, is noise
MATCH = 0.35

_COLUMNS = sorted({name for names in IDENTITY.values() for name in names})


class MemoryShelf(ProjectShelf):
    traits = np.dtype([("kind", "i1"), ("status", "i1"), ("expires", "f8")])

    @property
    def statuses(self) -> list[str]:
        raise NotImplementedError

    def changes(self, since: int) -> Iterator[Entry]:
        statuses = self.statuses
        rows = Memory.objects.filter(project=self.project, version__gt=since)
        if since < 0:
            rows = rows.filter(status__in=statuses)
        columns = ["id", "kind", "status", "expires_at", "vector", "vector_model", *_COLUMNS]
        for row in rows.values(*columns).iterator():
            if row["status"] not in statuses:
                yield Entry(row["id"], None)
                continue
            expires = row["expires_at"].timestamp() if row["expires_at"] else math.inf
            traits = (KINDS.index(row["kind"]), STATUSES.index(row["status"]), expires)
            yield Entry(row["id"], as_text(row["kind"], row), usable(row["vector"], row["vector_model"]), traits)


class Served(MemoryShelf):
    @property
    def statuses(self) -> list[str]:
        return served_statuses(self.project)


class HeldBack(MemoryShelf):
    """Kept apart, so that unapproved text cannot sway the ranking of what is served."""

    @property
    def statuses(self) -> list[str]:
        return [status for status in STATUSES if status not in served_statuses(self.project)]


def search_memory(project: Project, question: Question, kinds: Sequence[str], limit: int) -> list[Hit]:
    with opened(Served(project)) as corpus:
        parts = _score(corpus, question)
        scores = sum(parts.values()) * _eligible(corpus, kinds)
        hits = [
            Hit(int(corpus.ids[slot]), float(scores[slot]), {name: float(part[slot]) for name, part in parts.items()})
            for slot in best(scores, limit)
            if parts["words"][slot] > 0 or parts["meaning"][slot] > UNRELATED
        ]
    return reread(hits, Memory.objects.served(project).defer("vector"))


def count_awaiting_review(project: Project, question: Question, kinds: Sequence[str]) -> int:
    with opened(HeldBack(project)) as corpus:
        pending = _eligible(corpus, kinds) & (corpus.traits["status"] == STATUSES.index(MemoryStatus.PENDING))
        if not pending.any():
            return 0
        match = np.maximum(corpus.similarity(question.vector), corpus.keyword_match(question.words, 1_000) / 2)
        return int(np.count_nonzero(pending & (match > MATCH)))


def _score(corpus: Corpus, question: Question) -> dict[str, Any]:
    words = corpus.keyword_match(question.words, KEYWORD_CANDIDATES) * KEYWORD_WEIGHT[corpus.traits["kind"]]
    return {"meaning": np.maximum(corpus.similarity(question.vector), 0), "words": words}


def _eligible(corpus: Corpus, kinds: Sequence[str]) -> Any:
    wanted = np.array([kind in kinds for kind in KINDS])
    return corpus.alive & wanted[corpus.traits["kind"]] & (corpus.traits["expires"] > time.time())
