"""BM25 over postings held in memory.

Ranking needs each word's score in any given text, such as the turn before a match, and a search
straight after a write must not wait for a commit. A search engine's top-k gives neither.
"""

import math
from array import array
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import partial

import numpy as np
from numpy.typing import NDArray

Scores = NDArray[np.float32]
Slots = NDArray[np.intp]

SATURATION = 1.2  # BM25's k1
LENGTH_EFFECT = 0.75  # BM25's b
_COUNT_BITS = 4
_MOST_COUNT = 2**_COUNT_BITS - 1
_BYTES_PER_WORD = 200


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
        """The score of each word (the first axis) in each of the wanted slots."""
        table = np.zeros((max(len(self.postings), 1), *wanted.shape), np.float32)
        for row, (slots, scores) in zip(table, self.postings, strict=False):
            if len(slots):
                places = np.minimum(np.searchsorted(slots, wanted), len(slots) - 1)
                row[...] = scores[places] * (slots[places] == wanted)
        return table

    def coverage(self, wanted: Slots) -> Scores:
        """The share of the words that each wanted slot has."""
        return (self.by_word(wanted) > 0).mean(axis=0, dtype=np.float32)


class KeywordIndex:
    """Texts are added in slot order and never changed; `alive` says which still count."""

    def __init__(self) -> None:
        self._postings: dict[str, array[int]] = defaultdict(partial(array, "I"))  # a slot and a count in each
        self._lengths = array("f")
        self._entries = 0

    @property
    def size_in_bytes(self) -> int:
        return len(self._postings) * _BYTES_PER_WORD + (self._entries + len(self._lengths)) * 5

    def add(self, words: Sequence[str]) -> None:
        slot, postings, counts = len(self._lengths) << _COUNT_BITS, self._postings, Counter(words)
        for word, count in counts.items():
            postings[word].append(slot | (count if count < _MOST_COUNT else _MOST_COUNT))
        self._lengths.append(len(words))
        self._entries += len(counts)

    def match(self, words: Sequence[str], alive: NDArray[np.bool_]) -> Match:
        total = int(np.count_nonzero(alive))
        if not (words and total):
            return Match(len(alive), [])
        lengths = np.array(self._lengths, np.float32)
        complete = total == len(alive)
        average = max(float(lengths.mean() if complete else lengths[alive].mean()), 1)
        found, rarities = [], []
        for word in words:
            entries = np.array(self._postings.get(word, ()), np.uint32)
            entries = entries if complete else entries[alive[entries >> _COUNT_BITS]]
            slots, counts = (entries >> _COUNT_BITS).astype(np.intp), (entries & _MOST_COUNT).astype(np.float32)
            damping = lengths[slots] * (SATURATION * LENGTH_EFFECT / average) + SATURATION * (1 - LENGTH_EFFECT)
            found.append((slots, counts * (SATURATION + 1) / (counts + damping)))
            rarities.append(math.log((total + 1) / (max(len(slots), 1) + 0.5)))
        shares = [rarity / sum(rarities) for rarity in rarities]
        return Match(
            len(alive), [(slots, scores * share) for (slots, scores), share in zip(found, shares, strict=True)]
        )
