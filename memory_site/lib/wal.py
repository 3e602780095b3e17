"""Empties SQLite's write-ahead log after an erasure, as the log and the old pages still hold the text."""

import time
from pathlib import Path

from django.db import connection, transaction

from memory_site.lib.database import waiting_at_most

TRIES = 10
WAIT_MS = 100  # for readers to finish; writers wait this long too


def purge_after_commit() -> None:
    if connection.vendor == "sqlite":
        transaction.on_commit(lambda: _purge(TRIES), robust=True)


def finish_purge() -> None:
    """Try again if a long read held up the last purge, in this process or another."""
    if connection.vendor == "sqlite" and _reminder().exists():
        _reminder().unlink(missing_ok=True)
        _purge(1)


def _purge(tries: int) -> None:
    for _ in range(tries):
        with waiting_at_most(WAIT_MS), connection.cursor() as cursor:
            was_blocked = cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]
        if not was_blocked:
            return
        time.sleep(WAIT_MS / 1000)
    _reminder().touch()


def _reminder() -> Path:
    return Path(f"{connection.settings_dict['NAME']}-purge")
