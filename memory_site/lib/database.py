"""The few places where SQLite and PostgreSQL need different handling."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from django.db import connection, models, transaction


@contextmanager
def snapshot() -> Iterator[None]:
    """Read one consistent state of the database without holding up writers."""
    if connection.in_atomic_block:
        yield
    elif connection.vendor == "postgresql":
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
            yield
    else:
        # atomic() would begin IMMEDIATE and take the write lock.
        with connection.cursor() as cursor:
            cursor.execute("BEGIN DEFERRED")
            try:
                yield
            finally:
                cursor.execute("ROLLBACK")


def purge_deleted_pages() -> None:
    """After the commit, flush SQLite's write-ahead log, which still holds what was erased."""

    def checkpoint() -> None:
        with connection.cursor() as cursor:
            cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    if connection.vendor == "sqlite":
        transaction.on_commit(checkpoint)


def save_all(rows: Sequence[Any]) -> None:
    """Insert the new rows of one model and rewrite the others. Call it holding the project's lock."""
    if not rows:
        return
    model: type[models.Model] = type(rows[0])._meta.concrete_model
    new = [row for row in rows if row._state.adding]
    old = [row for row in rows if not row._state.adding]
    model._default_manager.bulk_create(new)
    if old:
        fields = [field.name for field in model._meta.concrete_fields if not field.primary_key]
        model._default_manager.bulk_create(old, update_conflicts=True, update_fields=fields, unique_fields=["pk"])


def size_in_bytes() -> int:
    query = {
        "sqlite": "SELECT page_count * page_size FROM pragma_page_count(), pragma_page_size()",
        "postgresql": "SELECT pg_database_size(current_database())",
    }[connection.vendor]
    with connection.cursor() as cursor:
        cursor.execute(query)
        return cursor.fetchone()[0]
