"""A set of texts held in memory for search: a keyword index, a vector matrix and per-text traits."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numkong
import numpy as np
from numpy.typing import NDArray

from memory_site.lib.search.keywords import KeywordIndex

Scores = NDArray[np.float32]

_EMPTY_BYTES = 100_000
_BYTES_PER_TEXT = 200


class Entry(NamedTuple):
    id: int
    text: str | None  # None takes the entry out
    vector: bytes | None = None
    traits: tuple[Any, ...] = ()


class Corpus:
    """Each id keeps one slot, which indexes `ids`, `alive`, `traits` and every array of scores."""

    def __init__(self, traits: np.dtype[Any]) -> None:
        self.keywords = KeywordIndex()
        self.replaced = 0  # deleted documents, which skew BM25 until the corpus is rebuilt
        self._slots: dict[int, int] = {}
        self._text_bytes = 0
        self._columns: dict[str, NDArray[Any]] = {
            "ids": np.zeros(0, np.int64),
            "alive": np.zeros(0, bool),
            "traits": np.zeros(0, traits),
            "vectors": np.zeros((0, 0), np.int8),
            "scales": np.zeros(0, np.float32),
        }

    def __len__(self) -> int:
        return len(self._slots)

    @property
    def ids(self) -> NDArray[np.int64]:
        return self._columns["ids"][: len(self)]

    @property
    def alive(self) -> NDArray[np.bool_]:
        return self._columns["alive"][: len(self)]

    @property
    def traits(self) -> NDArray[Any]:
        return self._columns["traits"][: len(self)]

    @property
    def size_in_bytes(self) -> int:
        arrays = sum(column[: len(self)].nbytes for column in self._columns.values())
        return _EMPTY_BYTES + arrays + self._text_bytes + _BYTES_PER_TEXT * len(self)

    def update(self, entries: Iterable[Entry]) -> None:
        """Apply changes, of which each id has at most one."""
        changes = [entry for entry in entries if entry.text is not None or entry.id in self._slots]
        if not changes:
            return
        stale = [self._slots[entry.id] for entry in changes if entry.id in self._slots]
        self._columns["alive"][stale] = False
        self.replaced += len(stale)
        self.keywords.update(remove=stale, add=self._store([entry for entry in changes if entry.text is not None]))

    def similarity(self, vector: bytes | None) -> Scores:
        """The cosine of every slot with the vector; 0 where either side has none."""
        matrix = self._columns["vectors"][: len(self)]
        if vector is None or not matrix.size:
            return np.zeros(len(self), np.float32)
        query = np.frombuffer(vector, np.int8).reshape(1, -1)
        dots = np.asarray(numkong.cdist(query, matrix, "dot", out_dtype="float32"))[0]
        return dots * self._columns["scales"][: len(self)] * _scales(query)

    def keyword_match(self, words: list[str], limit: int) -> Scores:
        """BM25 of the best `limit` slots, where 1 means every word is there; 0 for the rest."""
        match = np.zeros(len(self), np.float32)
        if words and len(self):
            slots, scores = self.keywords.search(words, limit)
            if len(slots):
                match[slots] = scores / self.keywords.full_score(words)
        return match

    def _store(self, entries: list[Entry]) -> Iterator[tuple[int, str]]:
        slots = np.array([self._slots.setdefault(entry.id, len(self._slots)) for entry in entries], np.intp)
        vectors = [entry.vector for entry in entries if entry.vector is not None]
        self._make_room(width=len(vectors[0]) if vectors else 0)
        columns = self._columns
        columns["ids"][slots] = [entry.id for entry in entries]
        columns["alive"][slots] = True
        columns["traits"][slots] = np.array([entry.traits for entry in entries], columns["traits"].dtype)
        columns["scales"][slots] = 0
        if vectors:
            embedded = slots[[entry.vector is not None for entry in entries]]
            matrix = np.frombuffer(b"".join(vectors), np.int8).reshape(len(vectors), -1)
            columns["vectors"][embedded] = matrix
            columns["scales"][embedded] = _scales(matrix)
        self._text_bytes += sum(len(entry.text or "") for entry in entries)
        return zip(slots.tolist(), (entry.text or "" for entry in entries), strict=True)

    def _make_room(self, width: int) -> None:
        columns = self._columns
        if width and not columns["vectors"].shape[1]:
            columns["vectors"] = np.zeros((len(columns["ids"]), width), np.int8)
        if len(self) > len(columns["ids"]):
            for name, old in columns.items():
                columns[name] = np.zeros((len(self) * 3 // 2, *old.shape[1:]), old.dtype)
                columns[name][: len(old)] = old


def best(scores: Scores, limit: int, floor: float = 0) -> NDArray[np.intp]:
    """The slots of the highest scores above the floor, best first; of equals, the later one."""
    if len(scores) > limit:
        floor = max(floor, np.nextafter(np.partition(scores, -limit)[-limit], np.float32(-np.inf)))
    slots = np.flatnonzero(scores > floor)[::-1]
    return slots[np.argsort(-scores[slots], kind="stable")[:limit]]


def _scales(matrix: NDArray[np.int8]) -> Scores:
    return 1 / np.sqrt(np.einsum("ij,ij->i", matrix, matrix, dtype=np.float32))
