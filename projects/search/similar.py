"""Memories that say nearly the same thing. They are shown, never merged."""

from collections.abc import Sequence
from copy import copy

import numpy as np

from memory_site.lib.search.cache import opened
from memory_site.lib.search.corpus import best
from memory_site.lib.search.words import query_words
from projects.models import Memory, MemoryStatus, Project
from projects.search.query import Hit, merged, reread, served
from projects.search.shelves import HeldBack, Served, eligible, sources
from projects.search.vectors import usable

MOST = 3
REPEATS = 0.75  # close enough to tell an agent that it is repeating itself
RELATED = 0.5  # close enough to show a reviewer, who may be looking at a replacement


def similar_approved(project: Project, memory: Memory) -> list[Hit]:
    shelves = [(Served(source), [MemoryStatus.APPROVED]) for source, _ in sources(project)]
    return [hit for hit in served(_closest(shelves, memory, RELATED), project) if hit.row.reviewed]


class Repeats:
    """Finds what a proposal repeats, among what is already approved, waiting or turned down.

    Make it before writing. An index that caught up inside the write would hold the lock meanwhile,
    and would miss the next write if this one were rolled back.
    """

    def __init__(self, project: Project) -> None:
        self.project = project = copy(project)
        held = [status for status in MemoryStatus.values if status != MemoryStatus.SUPERSEDED]
        self.shelves = [
            *((Served(source), statuses) for source, statuses in sources(project)),
            (HeldBack(project), held),
        ]
        for shelf, _ in self.shelves:
            with opened(shelf):
                pass

    def of(self, memory: Memory) -> list[Hit]:
        project, hits = self.project, _closest(self.shelves, memory, REPEATS)
        return reread(hits, Memory, lambda other: other.project_id == project.pk or other.is_served_in(project))


def _closest(shelves: Sequence[tuple[Served, Sequence[str]]], memory: Memory, floor: float) -> list[Hit]:
    vector, hits = usable(memory.vector, memory.vector_model), []
    for shelf, statuses in shelves:
        with opened(shelf) as corpus:
            if vector:
                scores = corpus.similarity(vector)
            else:
                scores = np.minimum(corpus.match(query_words(memory.full_text)).totals(), 1)
            scores *= eligible(corpus, [memory.kind], statuses) & (corpus["id"] != memory.pk)
            hits += [Hit(int(corpus["id"][slot]), round(float(scores[slot]), 3)) for slot in best(scores, MOST, floor)]
    return merged(hits, MOST)
