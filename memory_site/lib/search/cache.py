"""Keeps corpora in step with the database, and bounds the memory that they take together."""

import threading
from collections import OrderedDict
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import islice
from typing import Protocol

from django.conf import settings

from memory_site.lib.search.corpus import Corpus, Entry

LOAD_BATCH = 5_000


class Shelf(Protocol):
    """Rows that are searched together."""

    traits: dict[str, str]  # names and numpy types

    @property
    def key(self) -> Hashable: ...

    @property
    def version(self) -> int:
        """Every change up to this number is committed."""

    @property
    def epoch(self) -> int:
        """Rises when rows are deleted, which `changes` cannot report."""

    def changes(self, since: int) -> Iterator[Entry]: ...


@dataclass
class _Loaded:
    lock: threading.Lock = field(default_factory=threading.Lock)
    corpus: Corpus | None = None
    version: int = -1
    epoch: int = -1
    size: int = 0


_lock = threading.Lock()
_loaded: OrderedDict[Hashable, _Loaded] = OrderedDict()


@contextmanager
def opened(shelf: Shelf) -> Iterator[Corpus]:
    """The shelf's corpus, caught up and locked."""
    with _lock:
        loaded = _loaded.setdefault(shelf.key, _Loaded())
        _loaded.move_to_end(shelf.key)
    with loaded.lock:
        corpus = loaded.corpus
        if corpus is None or shelf.epoch > loaded.epoch or corpus.dead > 100 + len(corpus) // 4:
            corpus = Corpus(shelf.traits)
            loaded.version, loaded.epoch = -1, shelf.epoch
        if shelf.version > loaded.version:
            loaded.corpus = None  # a failure part-way must not leave half an update in use
            changes = shelf.changes(loaded.version)
            while batch := list(islice(changes, LOAD_BATCH)):
                corpus.update(batch)
            loaded.corpus, loaded.version = corpus, shelf.version
            if corpus.size_in_bytes != loaded.size:
                loaded.size = corpus.size_in_bytes
                _evict()
        yield corpus


def _evict() -> None:
    with _lock:
        total = sum(loaded.size for loaded in _loaded.values())
        # One search opens a few shelves; evicting those would rebuild them on every query.
        while total > settings.INDEX_BYTES and len(_loaded) > 4:
            total -= _loaded.popitem(last=False)[1].size
