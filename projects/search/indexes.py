"""Which of a project's rows are searched together, and what the index keeps of each."""

import math
import time
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from django.conf import settings
from django.db.models import QuerySet
from numpy.typing import NDArray

from memory_site.lib.search.corpus import Corpus, Entry
from memory_site.lib.search.words import words_of
from memory_site.lib.types import Values
from projects.error_matching.compare import Error
from projects.models import Kind, Memory, MemoryStatus, Project
from projects.models.content import IDENTITY, as_text
from projects.models.memory import track_record, trusted_statuses
from projects.search.vectors import usable

KINDS = Kind.values
STATUSES = MemoryStatus.values
LEAD_CHARS = 200  # of a snippet: its description, name and the start of its docstring say what it is for
_TEXT_COLUMNS = sorted({name for names in IDENTITY.values() for name in names})


@dataclass(frozen=True)
class ProjectIndex:
    project: Project

    @property
    def key(self) -> Hashable:
        project, *rest = vars(self).values()
        return (type(self).__name__, project.pk, project.chain_id, settings.EMBEDDING_MODEL, *rest)

    @property
    def version(self) -> int:
        return self.project.version

    @property
    def epoch(self) -> int:
        return self.project.epoch

    def rows(self) -> QuerySet[Any]:
        raise NotImplementedError

    def ids(self) -> Iterator[int]:
        return self.rows().values_list("id", flat=True).iterator()


class ServedIndex(ProjectIndex):
    traits = {"kind": "i1", "status": "i1", "expires": "f8", "record": "f4"}
    kinds = KINDS

    @property
    def statuses(self) -> list[str]:
        return trusted_statuses(self.project)[self.project.pk]

    def rows(self) -> QuerySet[Memory]:
        return Memory.objects.filter(project=self.project, kind__in=self.kinds, status__in=self.statuses)

    def changes(self, since: int) -> Iterator[Entry]:
        statuses = self.statuses
        rows = self.rows() if since < 0 else Memory.objects.filter(project=self.project, version__gt=since)
        columns = ["id", "kind", "status", "expires_at", "worked", "failed", "vector", "vector_model", *_TEXT_COLUMNS]
        for row in rows.values(*columns).iterator():
            if row["status"] in statuses and row["kind"] in self.kinds:
                expires = row["expires_at"].timestamp() if row["expires_at"] else math.inf
                record = track_record(row["worked"], row["failed"])
                traits = (KINDS.index(row["kind"]), STATUSES.index(row["status"]), expires, record)
                yield Entry(row["id"], *self.describe(row), traits)
            else:
                yield Entry(row["id"], None)

    def describe(self, row: Values) -> tuple[list[str], bytes | None]:
        text = as_text(row["kind"], row)
        lead = in_lead(words_of(text[:LEAD_CHARS])) if row["kind"] == Kind.SNIPPET else []
        return words_of(text) + lead, usable(row["vector"], row["vector_model"])


class HeldBackIndex(ServedIndex):
    """Kept apart, so that unapproved text cannot sway the ranking of what is served."""

    @property
    def statuses(self) -> list[str]:
        return [status for status in STATUSES if status not in trusted_statuses(self.project)[self.project.pk]]


class ServedErrorIndex(ServedIndex):
    kinds = [Kind.FIX]

    def describe(self, row: Values) -> tuple[list[str], bytes | None]:
        return Error(row["error"]).words, None


class PendingErrorIndex(ServedErrorIndex):
    @property
    def statuses(self) -> list[str]:
        return [] if MemoryStatus.PENDING in trusted_statuses(self.project)[self.project.pk] else [MemoryStatus.PENDING]


def in_lead(words: list[str]) -> list[str]:
    return [f"^{word}" for word in words]


def eligible(
    corpus: Corpus, kinds: Sequence[str] = KINDS, statuses: Sequence[str] = STATUSES, *, expired_too: bool = False
) -> NDArray[np.bool_]:
    """Return a mask of the memories that are current, and of the given kinds and statuses."""
    mask = corpus["alive"] & (corpus["expires"] > (-math.inf if expired_too else time.time()))
    for column, every, wanted in [("kind", KINDS, kinds), ("status", STATUSES, statuses)]:
        for number, name in enumerate(every):
            if name not in wanted:
                mask &= corpus[column] != number
    return mask


def sources(project: Project) -> list[tuple[Project, list[str]]]:
    """Return each project that this one's knowledge comes from, with the statuses that it serves from there."""
    trusted = trusted_statuses(project)
    return [(source, trusted[source.pk]) for source in (project, project.shared) if source]
