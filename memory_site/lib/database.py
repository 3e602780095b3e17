"""The few places where SQLite and PostgreSQL need different handling."""

import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import IO

from django.db import connection, models, transaction


@contextmanager
def snapshot() -> Iterator[None]:
    """Read one consistent state of the database without holding up writers. Nothing inside may write."""
    if connection.in_atomic_block:
        yield
    elif connection.vendor == "postgresql":
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
            yield
    else:
        # atomic() would begin IMMEDIATE and take the write lock. A savepoint begins a deferred transaction, and nests.
        with connection.cursor() as cursor:
            cursor.execute("SAVEPOINT snapshot")
            try:
                yield
            finally:
                if connection.connection.in_transaction:  # an I/O error ends it
                    cursor.execute("RELEASE snapshot")


def spooled(parts: Iterable[str]) -> IO[bytes]:
    """Write text from one snapshot to a temporary file, so that a slow reader holds nothing open in the database."""
    file = tempfile.TemporaryFile()  # noqa: SIM115 (the caller closes it)
    with snapshot():
        file.writelines(part.encode() for part in parts)
    file.seek(0)
    return file


@contextmanager
def waiting_at_most(milliseconds: int) -> Iterator[None]:
    """Shorten SQLite's wait for its write lock. On PostgreSQL, lock rows with `nowait` instead."""
    if connection.vendor != "sqlite":
        yield
        return
    with connection.cursor() as cursor:
        [usual] = cursor.execute("PRAGMA busy_timeout").fetchone()
        cursor.execute(f"PRAGMA busy_timeout = {milliseconds:d}")
        try:
            yield
        finally:
            cursor.execute(f"PRAGMA busy_timeout = {usual:d}")


def distinct_values(model: type[models.Model], column: str, project: int, limit: int) -> list[str]:
    """Return a column's values in one project by stepping through its index, where DISTINCT would read every row."""
    first = f"SELECT min({column}) FROM {model._meta.db_table} WHERE project_id = %s AND {column} >"
    steps = f"({first} '')", f"({first} found.value)"
    with connection.cursor() as cursor:
        cursor.execute(
            f"WITH RECURSIVE found (value) AS (SELECT {steps[0]} UNION ALL SELECT {steps[1]} FROM found"
            " WHERE value IS NOT NULL) SELECT value FROM found WHERE value IS NOT NULL LIMIT %s",
            [project, project, limit],
        )
        return [value for (value,) in cursor.fetchall()]


def size_in_bytes() -> int:
    query = {
        "sqlite": "SELECT page_count * page_size FROM pragma_page_count(), pragma_page_size()",
        "postgresql": "SELECT pg_database_size(current_database())",
    }[connection.vendor]
    with connection.cursor() as cursor:
        cursor.execute(query)
        return cursor.fetchone()[0]
