"""BM25 over postings held in memory.

Ranking needs each word's score in any given text, such as the turn before a match, and a search
straight after a write must not wait for a commit. A search engine's top-k gives neither.
"""

from array import array
from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

Scores = NDArray[np.float32]
Slots = NDArray[np.intp]
Mask = NDArray[np.bool_]

SATURATION = 1.2  # BM25's k1
LENGTH_EFFECT = 0.75  # BM25's b
_COUNT_BITS = 4
_MAX_COUNT = 2**_COUNT_BITS - 1
_BYTES_PER_WORD, _BYTES_PER_ENTRY = 200, 13


class Match:
    """Where each word of a query occurs. Scores add up to 1 for an average text with every word once."""

    def __init__(self, size: int, postings: list[tuple[Slots, Scores]]) -> None:
        self.size, self.postings = size, postings

    def totals(self) -> Scores:
        totals = np.zeros(self.size, np.float32)
        for slots, scores in self.postings:
            totals[slots] += scores
        return totals

    def by_word(self, wanted: Slots) -> Scores:
        """Return the score of each word (the first axis) in each of the wanted slots."""
        table = np.zeros((max(len(self.postings), 1), *wanted.shape), np.float32)
        for row, (slots, scores) in zip(table, self.postings, strict=False):
            if len(slots):
                places = np.minimum(np.searchsorted(slots, wanted), len(slots) - 1)
                row[...] = scores[places] * (slots[places] == wanted)
        return table

    def coverage(self, wanted: Slots) -> Scores:
        """Return the share of the words that each wanted slot has."""
        return (self.by_word(wanted) > 0).mean(axis=0, dtype=np.float32)


class _Postings(array):
    """Where one word occurs, in slot order: a slot and a count in each entry."""

    __slots__ = ("word",)
    word: str


class _Vocabulary(dict[str, _Postings]):
    def __missing__(self, word: str) -> _Postings:
        postings = self[word] = _Postings("I")
        postings.word = word
        return postings


class KeywordIndex:
    """Texts are added in slot order. Removing one leaves its slot empty, and none of its words behind."""

    def __init__(self) -> None:
        self._vocabulary = _Vocabulary()
        self._lengths = array("f")
        self._held: list[Any] = []  # the postings of each slot's words, slot after slot
        self._starts = array("I", [0])  # of each slot in `_held`
        self._texts = self._words = 0

    @property
    def size_in_bytes(self) -> int:
        return len(self._vocabulary) * _BYTES_PER_WORD + (len(self._held) + len(self._lengths)) * _BYTES_PER_ENTRY

    def add(self, words: Sequence[str]) -> None:
        slot, counts = len(self._lengths) << _COUNT_BITS, Counter(words)
        held = list(map(self._vocabulary.__getitem__, counts))
        for postings, count in zip(held, counts.values(), strict=True):
            postings.append(slot | (count if count < _MAX_COUNT else _MAX_COUNT))
        self._held += held
        self._starts.append(len(self._held))
        self._lengths.append(len(words))
        self._texts, self._words = self._texts + 1, self._words + len(words)

    def remove(self, slot: int) -> None:
        for place in range(self._starts[slot], self._starts[slot + 1]):
            postings, self._held[place] = self._held[place], None
            del postings[bisect_left(postings, slot << _COUNT_BITS)]
            if not postings:
                del self._vocabulary[postings.word]
        self._texts, self._words = self._texts - 1, self._words - int(self._lengths[slot])

    def match(self, words: Sequence[str]) -> Match:
        if not (words and self._texts):
            return Match(len(self._lengths), [])
        found = [np.array(self._vocabulary.get(word, ()), np.uint32) for word in words]
        sizes = [len(entries) for entries in found]
        rarities = np.log((self._texts + 1) / (np.maximum(sizes, 1) + 0.5))
        # All the words are scored in one pass, as each call to numpy costs more than a rare word's arithmetic.
        entries, average = np.concatenate(found), max(self._words / self._texts, 1)
        slots, counts = (entries >> _COUNT_BITS).astype(np.intp), (entries & _MAX_COUNT).astype(np.float32)
        lengths = np.frombuffer(self._lengths, np.float32)[slots]
        damping = lengths * (SATURATION * LENGTH_EFFECT / average) + SATURATION * (1 - LENGTH_EFFECT)
        shares = (rarities * ((SATURATION + 1) / rarities.sum())).astype(np.float32).repeat(sizes)
        scores = shares * counts / (counts + damping)
        spans = [slice(*ends) for ends in pairwise(accumulate(sizes, initial=0))]
        return Match(len(self._lengths), [(slots[span], scores[span]) for span in spans])
