"""The few places where SQLite and PostgreSQL need different handling."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from operator import attrgetter
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connection, connections, models, transaction

ROWS_PER_INSERT = 250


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
    """Insert the new rows of one model and rewrite the others. Call it holding the project's lock.

    This is `bulk_create` without its per-value compiling, which takes most of a bulk load's time.
    """
    new = [row for row in rows if row._state.adding]
    old = [row for row in rows if not row._state.adding]
    if not rows:
        return
    meta, quote = rows[0]._meta.concrete_model._meta, connection.ops.quote_name
    table, pk = quote(meta.db_table), quote(meta.pk.column)
    with connection.cursor() as cursor:
        if old:
            fields = [field for field in meta.concrete_fields if not field.primary_key]
            assignments = ", ".join(f"{quote(field.column)} = %s" for field in fields)
            cursor.executemany(f"UPDATE {table} SET {assignments} WHERE {pk} = %s", _values(old, [*fields, meta.pk]))
        fields = [field for field in meta.concrete_fields if field is not meta.auto_field]
        columns, marks = ", ".join(quote(field.column) for field in fields), f"({', '.join(['%s'] * len(fields))})"
        for start in range(0, len(new), ROWS_PER_INSERT):
            batch = new[start : start + ROWS_PER_INSERT]
            values = [value for row in _values(batch, fields) for value in row]
            cursor.execute(
                f"INSERT INTO {table} ({columns}) VALUES {', '.join([marks] * len(batch))} RETURNING {pk}", values
            )
            # Ids rise with the rows, whatever order they are returned in.
            for row, (key,) in zip(batch, sorted(cursor.fetchall()), strict=True):
                row.pk = key if meta.auto_field else row.pk
                row._state.adding, row._state.db = False, connection.alias


def _values(rows: Sequence[Any], fields: Sequence[Any]) -> list[tuple[Any, ...]]:
    database, columns = connections[DEFAULT_DB_ALIAS], []
    for field in fields:
        if field.is_relation:
            for row in rows:  # the related row may have been saved since it was assigned
                if getattr(row, field.attname) is None and (related := field.get_cached_value(row, None)):
                    vars(row)[field.attname] = related.pk
        plain = (str, int) if isinstance(field, models.CharField | models.TextField | models.IntegerField) else ()
        prepared, last, column = None, object(), []
        for value in map(attrgetter(field.attname), rows):
            if value is not last:
                prepared, last = value if type(value) in plain else field.get_db_prep_save(value, database), value
            column.append(prepared)
        columns.append(column)
    return list(zip(*columns, strict=True))


def size_in_bytes() -> int:
    query = {
        "sqlite": "SELECT page_count * page_size FROM pragma_page_count(), pragma_page_size()",
        "postgresql": "SELECT pg_database_size(current_database())",
    }[connection.vendor]
    with connection.cursor() as cursor:
        cursor.execute(query)
        return cursor.fetchone()[0]
