"""Ranks notes, snippets and fixes by meaning and by words."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from memory_site.lib.render.code import LANGUAGES
from memory_site.lib.search.cache import opened
from memory_site.lib.search.corpus import Corpus, best
from memory_site.lib.search.words import words_of
from projects.models import Kind, MemoryStatus, Project
from projects.search.query import UNRELATED, Hit, Question, merged, served, top_hits
from projects.search.shelves import KINDS, HeldBack, Served, eligible, in_lead, sources

CANDIDATES = 100
# People describe code in words that it does not contain, so rare words count for little there...
RARE_WORDS = 0.3
RARE_WORDS_IN_CODE = 0.0
SHARED_WORDS = 0.12
# ...unless the query is just a word or two, or names an identifier.
TERSE = 2
IDENTIFIER = 0.5
CROWDING, CROWD = 0.3, 5
TRACK_RECORD = 0.1
_SETTING = frozenset(words_of("using " + " ".join(LANGUAGES)))  # "… using Python" says little about which code
MATCH = 0.35  # what counts as a match when nothing is being ranked


def search_memory(project: Project, question: Question, kinds: Sequence[str], limit: int) -> list[Hit]:
    hits = []
    for source, statuses in sources(project):
        with opened(Served(source)) as corpus:
            hits += _rank(corpus, question, eligible(corpus, kinds, statuses), limit) if len(corpus) else []
    return served(merged(hits, limit), project)


def count_awaiting_review(project: Project, question: Question, kinds: Sequence[str]) -> int:
    with opened(HeldBack(project)) as corpus:
        if not len(corpus) or not (pending := eligible(corpus, kinds, [MemoryStatus.PENDING])).any():
            return 0
        match = np.maximum(corpus.similarity(question.vector), corpus.match(question.words).totals() / 2)
        return int(np.count_nonzero(pending & (match > MATCH)))


def _rank(corpus: Corpus, question: Question, allowed: Any, limit: int) -> list[Hit]:
    meaning, match = corpus.similarity(question.vector), corpus.match(question.words)
    rare = match.totals()
    by_words_alone = len(question.words) <= TERSE or question.vector is None
    rare *= RARE_WORDS if by_words_alone else corpus.derived(_weight_of_rare_words)
    named = corpus.match(question.identifiers)
    first_pass = meaning + rare
    if question.identifiers:
        first_pass += named.totals()
    slots = best(first_pass * allowed, max(CANDIDATES, limit))
    topic = [word for word in question.words if word not in _SETTING] or question.words
    shared = (match if topic == question.words else corpus.match(topic)).coverage(slots)
    if (code := _is_code(corpus["kind"][slots])).any():
        shared[code] = (shared[code] + 3 * corpus.match(in_lead(topic)).coverage(slots[code])) / 4
    parts = {
        "meaning": meaning[slots],
        "words": rare[slots] + SHARED_WORDS * shared,
        "identifier": IDENTIFIER * named.coverage(slots),
        "distinctness": _distinctness(corpus, slots),
        "track record": TRACK_RECORD * corpus["record"][slots],
    }
    return top_hits(corpus["id"][slots], parts, (shared + rare[slots] > 0) | (meaning[slots] > UNRELATED), limit)


def _weight_of_rare_words(corpus: Corpus) -> Any:
    return np.where(_is_code(corpus["kind"]), RARE_WORDS_IN_CODE, RARE_WORDS).astype(np.float32)


def _distinctness(corpus: Corpus, slots: Any) -> Any:
    """Generic code lies close to everything, so being close to the query says less about it."""
    scores = np.zeros(len(slots), np.float32)
    code = np.flatnonzero(_is_code(corpus["kind"][slots]))
    if len(code) > 4 * CROWD:
        nearest = np.sort(corpus.similarity_among(slots[code]), axis=1)[:, -CROWD - 1 : -1].mean(axis=1)
        scores[code] = CROWDING * (nearest.mean() - nearest)
    return scores


def _is_code(kinds: Any) -> Any:
    return kinds == KINDS.index(Kind.SNIPPET)
