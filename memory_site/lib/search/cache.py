"""Keeps corpora in step with the database, and bounds the memory that they take together."""

import threading
import time
from collections import OrderedDict
from collections.abc import Hashable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import islice
from typing import Protocol

from django.conf import settings

from memory_site.lib.database import snapshot
from memory_site.lib.search.corpus import Corpus, Entry

LOAD_BATCH = 5_000
OPEN_AT_ONCE = 4  # by one search; evicting those would rebuild them on every query
IDLE_SECONDS = 600


class SearchIndex(Protocol):
    """Rows that are searched together."""

    traits: dict[str, str]  # names and numpy types

    @property
    def key(self) -> Hashable: ...

    @property
    def version(self) -> int:
        """Return the number up to which every change is committed."""

    @property
    def epoch(self) -> int:
        """Return a number that rises when rows are deleted, which `changes` cannot report."""

    def changes(self, since: int) -> Iterator[Entry]: ...

    def ids(self) -> Iterable[int]:
        """Return the id of every row that belongs in the index now."""


@dataclass
class _Loaded:
    lock: threading.Lock = field(default_factory=threading.Lock)
    index: SearchIndex | None = None
    corpus: Corpus | None = None
    version: int = -1
    epoch: int = -1
    size: int = 0
    used: float = 0


_lock = threading.Lock()
_loaded: OrderedDict[Hashable, _Loaded] = OrderedDict()


@contextmanager
def open_index(index: SearchIndex) -> Iterator[Corpus]:
    """Yield the index's corpus, caught up and locked."""
    with _lock:
        loaded = _loaded.setdefault(index.key, _Loaded())
        _loaded.move_to_end(index.key)
        loaded.used = time.monotonic()
    with loaded.lock:
        yield _catch_up(loaded, index) if loaded.corpus is None or index.version > loaded.version else loaded.corpus


def loaded_indexes() -> list[SearchIndex]:
    """Return each index as it was when its corpus last caught up."""
    with _lock:
        return [loaded.index for loaded in _loaded.values() if loaded.index]


def unload(index: SearchIndex) -> None:
    with _lock:
        _loaded.pop(index.key, None)


@snapshot()
def _catch_up(loaded: _Loaded, index: SearchIndex) -> Corpus:
    corpus, loaded.corpus = loaded.corpus, None  # a failure part-way must not leave half an update in use
    gone = corpus.absent_from(index.ids()) if corpus and index.epoch > loaded.epoch else []
    if corpus is None or corpus.dead + len(gone) > 100 + len(corpus) // 4:
        corpus, loaded.version = Corpus(index.traits), -1
    elif gone:
        corpus.update([Entry(pk, None) for pk in gone])
    changes = index.changes(loaded.version)
    while batch := list(islice(changes, LOAD_BATCH)):
        corpus.update(batch)
    loaded.index, loaded.corpus, loaded.version, loaded.epoch = index, corpus, index.version, index.epoch
    if corpus.size_in_bytes != loaded.size:
        loaded.size = corpus.size_in_bytes
        _evict()
    return corpus


def _evict() -> None:
    with _lock:
        total = sum(loaded.size for loaded in _loaded.values())
        if total <= settings.INDEX_BYTES:
            return
        # A few small searches must not push out an index that is in use and takes seconds to rebuild.
        in_use = (loaded for loaded in _loaded.values() if loaded.used > time.monotonic() - IDLE_SECONDS)
        largest = max(in_use, key=lambda loaded: loaded.size, default=None)
        for key in list(_loaded)[:-OPEN_AT_ONCE]:
            if total > settings.INDEX_BYTES and _loaded[key] is not largest:
                total -= _loaded.pop(key).size
