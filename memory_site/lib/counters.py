"""Counts that reading raises, such as how often a memory was asked for. A read never waits to store them."""

import threading
from collections import Counter, defaultdict
from collections.abc import Iterable

from django.db import OperationalError, models, transaction

from memory_site.lib.database import waiting_at_most

_lock = threading.Lock()
_unsaved: Counter[tuple[type[models.Model], str, int]] = Counter()


def count(model: type[models.Model], field: str, ids: Iterable[int]) -> None:
    """Add one to a field of each row, at the next `save_counts`."""
    keys = [(model, field, pk) for pk in ids]
    with _lock:
        _unsaved.update(keys)


def save_counts() -> None:
    """Store the counts, or keep them for the next call if the database is busy or full."""
    with _lock:
        taken = _unsaved.copy()
        _unsaved.clear()
    if not taken:
        return
    alike: dict[tuple[type[models.Model], str, int], list[int]] = defaultdict(list)
    for (model, field, pk), amount in taken.items():
        alike[model, field, amount].append(pk)
    try:
        with waiting_at_most(0), transaction.atomic():
            for (model, field, amount), ids in alike.items():
                rows = model._base_manager.filter(pk__in=ids).select_for_update(nowait=True)
                model._base_manager.filter(pk__in=rows).update(**{field: models.F(field) + amount})
    except OperationalError:
        with _lock:
            _unsaved.update(taken)
