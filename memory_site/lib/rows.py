"""Reads and writes model rows on the hottest paths, where compiling SQL costs more than running it."""

from collections.abc import Sequence
from functools import cache
from operator import attrgetter
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connection, connections, models

ROWS_PER_INSERT = 250


def select(tables: Sequence[Any], clauses: str, values: Sequence[Any]) -> list[list[Any]]:
    """For each result row, an instance of each model, or None where an outer join found none.

    `clauses` is the SQL from FROM onwards. Binary fields are deferred.
    """
    database = connections[DEFAULT_DB_ALIAS]
    layouts = [_layout(table) for table in tables]
    with database.cursor() as cursor:
        cursor.execute(f"SELECT {', '.join(columns for columns, _, _ in layouts)} {clauses}", values)
        found = cursor.fetchall()
    results = []
    for row in found:
        instances, start = [], 0
        for table, (_, names, converters) in zip(tables, layouts, strict=True):
            own, start = list(row[start : start + len(names)]), start + len(names)
            for position, column, convert in converters:
                own[position] = convert(own[position], column, database)
            instances.append(None if own[0] is None else table.from_db(DEFAULT_DB_ALIAS, names, own))
        results.append(instances)
    return results


@cache
def _layout(table: Any) -> tuple[str, list[str], list[tuple[int, Any, Any]]]:
    fields = [field for field in table._meta.concrete_fields if not isinstance(field, models.BinaryField)]
    columns, quote = [field.cached_col for field in fields], connection.ops.quote_name
    converters = [
        (position, column, convert)
        for position, column in enumerate(columns)
        for convert in connection.ops.get_db_converters(column) + column.get_db_converters(connection)
    ]
    names = ", ".join(f"{quote(table._meta.db_table)}.{quote(field.column)}" for field in fields)
    return names, [field.attname for field in fields], converters


def among(column: str, values: Sequence[Any]) -> str:
    return f"{column} IN ({', '.join(['%s'] * len(values)) or 'NULL'})"


def save_all(rows: Sequence[Any]) -> None:
    """Insert the new rows of one model and rewrite the others, each once. Call it holding the project's lock."""
    new = list({id(row): row for row in rows if row._state.adding}.values())
    old = list({row.pk: row for row in rows if not row._state.adding}.values())
    if not rows:
        return
    meta, quote = rows[0]._meta.concrete_model._meta, connection.ops.quote_name
    pk = quote(meta.pk.column)
    if old:  # an upsert is the one form that rewrites many rows in a statement on both databases
        columns = [quote(field.column) for field in meta.concrete_fields if not field.primary_key]
        assignments = ", ".join(f"{column} = excluded.{column}" for column in columns)
        _insert(meta, old, meta.concrete_fields, f"ON CONFLICT ({pk}) DO UPDATE SET {assignments} RETURNING {pk}")
    fields = [field for field in meta.concrete_fields if field is not meta.auto_field]
    # Ids rise with the rows, whatever order they are returned in.
    for row, (key,) in zip(new, sorted(_insert(meta, new, fields, f"RETURNING {pk}")), strict=True):
        row.pk = key if meta.auto_field else row.pk
        row._state.adding, row._state.db = False, DEFAULT_DB_ALIAS


def _insert(meta: Any, rows: list[Any], fields: Sequence[Any], ending: str) -> list[Any]:
    if not rows:
        return []
    quote, marks, returned = connection.ops.quote_name, f"({', '.join(['%s'] * len(fields))})", []
    into = f"{quote(meta.db_table)} ({', '.join(quote(field.column) for field in fields)})"
    with connection.cursor() as cursor:
        for start in range(0, len(rows), ROWS_PER_INSERT):
            batch = rows[start : start + ROWS_PER_INSERT]
            values = [value for row in _values(batch, fields) for value in row]
            cursor.execute(f"INSERT INTO {into} VALUES {', '.join([marks] * len(batch))} {ending}", values)
            returned += cursor.fetchall()
    return returned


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
