"""Ranks notes, snippets and fixes by meaning and by words."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from memory_site.lib.search.cache import open_index
from memory_site.lib.search.corpus import Corpus
from memory_site.lib.search.keywords import Mask, Scores, Slots
from projects.actor import Actor
from projects.gate import gate
from projects.models import Kind, Memory, MemoryStatus, Project
from projects.models.memory import EXPIRED
from projects.search.indexes import KINDS, HeldBackIndex, ServedIndex, eligible, in_lead, sources
from projects.search.query import Hit, Question, merged, reread, served, top_hits
from projects.search.relevance import RARE_WORDS, relevance

LEAD_WORDS = 0.09
CROWDING, CROWD = 0.3, 5
TRACK_RECORD = 0.1
MAX_WANTED = 5
MATCH = 0.35  # what counts as a match when nothing is being ranked


def search_memory(project: Project, question: Question, kinds: Sequence[str], limit: int) -> list[Hit]:
    hits = []
    for source, statuses in sources(project):
        with open_index(ServedIndex(source)) as corpus:
            hits += _rank(corpus, question, eligible(corpus, kinds, statuses), limit) if len(corpus) else []
    return served(merged(hits, limit), project)


def search_in_states(
    actor: Actor, question: Question, kinds: Sequence[str], states: Sequence[str], limit: int
) -> list[Hit]:
    """Search a project's own memory, served or not. Only people may, as it reaches unapproved text."""
    actor.must_be_person()
    hits, statuses = [], [MemoryStatus.APPROVED if state == EXPIRED else state for state in states]
    for index in (ServedIndex(actor.project), HeldBackIndex(actor.project)):
        with open_index(index) as corpus:
            allowed = eligible(corpus, kinds, statuses, expired_too=True)
            if states == [EXPIRED]:
                allowed &= ~eligible(corpus)
            hits += _rank(corpus, question, allowed, limit) if allowed.any() else []
    return reread(merged(hits, limit), Memory, lambda row: row.project_id == actor.project.pk and row.state in states)


def count_awaiting_review(actor: Actor, question: Question, kinds: Sequence[str]) -> int:
    with open_index(HeldBackIndex(actor.project)) as corpus:
        if not len(corpus) or not (pending := eligible(corpus, kinds, [MemoryStatus.PENDING])).any():
            return 0
        match = np.maximum(corpus.similarity(question.vector), corpus.match(question.words).totals() / 2)
        slots = np.flatnonzero(pending & (match > MATCH))
        wanted = corpus["id"][slots[np.argsort(-match[slots])[:MAX_WANTED]]].tolist()
    if wanted and actor.is_agent:
        gate().note_demand(wanted)
    return len(slots)


def _rank(corpus: Corpus, question: Question, allowed: Mask, limit: int) -> list[Hit]:
    slots, parts, related = relevance(corpus, question, allowed, limit, corpus.derived(_weight_of_rare_words))
    if len(code := np.flatnonzero(_is_code(corpus["kind"][slots]))):
        parts["words"][code] += LEAD_WORDS * corpus.match(in_lead(question.topic)).coverage(slots[code])
        parts["distinctness"] = np.zeros(len(slots), np.float32)
        parts["distinctness"][code] = _distinctness(corpus, slots[code])
    parts["track record"] = TRACK_RECORD * corpus["record"][slots]
    return top_hits(corpus["id"][slots], parts, related, limit)


def _weight_of_rare_words(corpus: Corpus) -> Scores:
    """Return each slot's weight for rare words. It is 0 for code, which people describe in words that it lacks."""
    return np.where(_is_code(corpus["kind"]), 0, RARE_WORDS).astype(np.float32)


def _distinctness(corpus: Corpus, slots: Slots) -> Scores | float:
    """Score each slot's distance from the others. Generic code lies close to everything, so closeness says less."""
    if len(slots) <= 4 * CROWD:
        return 0
    nearest = np.sort(corpus.similarity_among(slots), axis=1)[:, -CROWD - 1 : -1].mean(axis=1)
    return CROWDING * (nearest.mean() - nearest)


def _is_code(kinds: NDArray[np.integer]) -> Mask:
    return kinds == KINDS.index(Kind.SNIPPET)
