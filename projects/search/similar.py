"""Memories that say nearly the same thing. They are shown, never merged."""

from collections.abc import Sequence
from copy import copy

import numpy as np

from memory_site.lib.search.cache import open_index
from memory_site.lib.search.corpus import best
from memory_site.lib.search.words import query_words
from projects.models import Memory, MemoryStatus, Project
from projects.search.indexes import HeldBackIndex, ServedIndex, eligible, sources
from projects.search.query import Hit, merged, reread, served
from projects.search.vectors import usable

MAX_SIMILAR = 3
REPEATS = 0.75  # close enough to tell an agent that it is repeating itself
RELATED = 0.5  # close enough to show a reviewer, who may be looking at a replacement


def similar_approved(project: Project, memory: Memory) -> list[Hit]:
    indexes = [(ServedIndex(source), [MemoryStatus.APPROVED]) for source, _ in sources(project)]
    return [hit for hit in served(_closest(indexes, memory, RELATED), project) if hit.row.reviewed]


class Repeats:
    """Finds what a proposal repeats, among what is already approved, waiting or turned down.

    Make it before writing. An index that caught up inside the write would hold the lock meanwhile,
    and would miss the next write if this one were rolled back.
    """

    def __init__(self, project: Project) -> None:
        self.project = project = copy(project)
        held = [status for status in MemoryStatus.values if status != MemoryStatus.SUPERSEDED]
        self.indexes = [
            *((ServedIndex(source), statuses) for source, statuses in sources(project)),
            (HeldBackIndex(project), held),
        ]
        for index, _ in self.indexes:
            with open_index(index):
                pass

    def of(self, memory: Memory) -> list[Hit]:
        project, hits = self.project, _closest(self.indexes, memory, REPEATS)
        return reread(hits, Memory, lambda other: other.project_id == project.pk or other.is_served_in(project))


def _closest(indexes: Sequence[tuple[ServedIndex, Sequence[str]]], memory: Memory, floor: float) -> list[Hit]:
    vector, hits = usable(memory.vector, memory.vector_model), []
    for index, statuses in indexes:
        with open_index(index) as corpus:
            if vector:
                scores = corpus.similarity(vector)
            else:
                scores = np.minimum(corpus.match(query_words(memory.full_text)).totals(), 1)
            scores *= eligible(corpus, [memory.kind], statuses) & (corpus["id"] != memory.pk)
            hits += [
                Hit(int(corpus["id"][slot]), round(float(scores[slot]), 3)) for slot in best(scores, MAX_SIMILAR, floor)
            ]
    return merged(hits, MAX_SIMILAR)
