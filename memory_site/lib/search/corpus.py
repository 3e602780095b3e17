"""A set of texts held in memory for search: a keyword index, a vector matrix and per-text traits."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple, TypeVar

import numkong
import numpy as np
from numpy.typing import NDArray

from memory_site.lib.search.keywords import KeywordIndex, Match, Scores, Slots

T = TypeVar("T")

_EMPTY_BYTES = 10_000
_BYTES_PER_SLOT = 120


class Entry(NamedTuple):
    id: int
    words: Sequence[str] | None  # None takes the entry out
    vector: bytes | None = None
    traits: tuple[float, ...] = ()


class Corpus:
    """A text's slot indexes every column and array of scores. A changed text gets a new slot."""

    def __init__(self, traits: Mapping[str, str]) -> None:
        self._keywords = KeywordIndex()
        self._size = 0
        self._slots: dict[int, int] = {}
        self._traits = list(traits)
        self._derived: dict[Any, Any] = {}
        types = {"id": "i8", "alive": "?", "scale": "f4", **traits}
        self._columns: dict[str, NDArray[Any]] = {name: np.zeros(0, kind) for name, kind in types.items()}
        self._columns["vector"] = np.zeros((0, 0), np.int8)

    def __len__(self) -> int:
        return self._size

    def __getitem__(self, column: str) -> NDArray[Any]:
        """Return `id`, `alive` or a trait, for every slot."""
        return self._columns[column][: self._size]

    @property
    def dead(self) -> int:
        return self._size - len(self._slots)

    @property
    def size_in_bytes(self) -> int:
        arrays = sum(self[name].nbytes for name in self._columns)
        return _EMPTY_BYTES + arrays + self._keywords.size_in_bytes + _BYTES_PER_SLOT * self._size

    def update(self, entries: Sequence[Entry]) -> None:
        """Apply changes, of which each id has at most one."""
        self._derived.clear()
        gone = [self._slots.pop(entry.id) for entry in entries if entry.id in self._slots]
        for slot in gone:
            self._keywords.remove(slot)
        self["alive"][gone], self["vector"][gone] = False, 0
        if added := [entry for entry in entries if entry.words is not None]:
            self._append(added)

    def absent_from(self, ids: Iterable[int]) -> list[int]:
        held = self["id"][self["alive"]]
        return held[~np.isin(held, np.fromiter(ids, np.int64))].tolist()

    def derived(self, work_out: Callable[["Corpus"], T]) -> T:
        """Return a value worked out from the whole corpus, cached until the corpus changes."""
        if work_out not in self._derived:
            self._derived[work_out] = work_out(self)
        return self._derived[work_out]

    def match(self, words: Sequence[str]) -> Match:
        return self._keywords.match(words)

    def similarity(self, vector: bytes | None) -> Scores:
        """Return the cosine of every slot with the vector; 0 where either side has none."""
        if vector is None or not self["vector"].size:
            return np.zeros(self._size, np.float32)
        query = np.frombuffer(vector, np.int8).reshape(1, -1)
        # numpy has no fast product of signed bytes; docs/benchmarks.md has what this one gains.
        cosines = np.asarray(numkong.cdist(query, self["vector"], "dot", out_dtype="float32"))[0] * self["scale"]
        cosines *= _scales(query)
        return cosines

    def similarity_among(self, slots: Slots) -> Scores:
        vectors = self["vector"][slots] * self["scale"][slots, None]
        return vectors @ vectors.T

    def _append(self, entries: list[Entry]) -> None:
        start, self._size = self._size, self._size + len(entries)
        vectors = [entry.vector for entry in entries if entry.vector is not None]
        self._make_room(width=len(vectors[0]) if vectors else 0)
        for slot, entry in enumerate(entries, start):
            self._slots[entry.id] = slot
            self._keywords.add(entry.words or ())
        self["id"][start:] = [entry.id for entry in entries]
        self["alive"][start:] = True
        for name, values in zip(self._traits, zip(*(entry.traits for entry in entries), strict=True), strict=True):
            self[name][start:] = values
        if vectors:
            embedded = start + np.flatnonzero([entry.vector is not None for entry in entries])
            matrix = np.frombuffer(b"".join(vectors), np.int8).reshape(len(vectors), -1)
            self["vector"][embedded], self["scale"][embedded] = matrix, _scales(matrix)

    def _make_room(self, width: int) -> None:
        columns = self._columns
        if width and not columns["vector"].shape[1]:
            columns["vector"] = np.zeros((len(columns["id"]), width), np.int8)
        if self._size > len(columns["id"]):
            for name, old in columns.items():
                columns[name] = np.zeros((self._size * 3 // 2, *old.shape[1:]), old.dtype)
                columns[name][: len(old)] = old


def best(scores: NDArray[np.floating], limit: int, floor: float = 0) -> Slots:
    """Return the places of the highest scores above the floor, best first; of equals, the later one."""
    # A sample's best scores bound the real ones from below, which spares partitioning a large array.
    places = np.flatnonzero(scores > _floor(scores[::8], limit, floor))[::-1]
    places = places[scores[places] > _floor(scores[places], limit, floor)]
    return places[np.argsort(-scores[places], kind="stable")[:limit]]


def _floor(scores: NDArray[np.floating], limit: int, floor: float) -> float:
    """Return a bound just under the lowest of the best scores."""
    if len(scores) <= limit:
        return floor
    return max(floor, np.nextafter(np.partition(scores, -limit)[-limit], scores.dtype.type(-np.inf)))


def _scales(matrix: NDArray[np.int8]) -> Scores:
    return 1 / np.sqrt(np.einsum("ij,ij->i", matrix, matrix, dtype=np.float32))
