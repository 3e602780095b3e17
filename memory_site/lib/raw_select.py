"""Reads model rows with SQL written by hand, for a request's key, a search's hits and the chunk being decided.

Compiling them through the ORM costs more than running them; docs/benchmarks.md has the figure. Use the ORM
everywhere else.
"""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, NamedTuple, TypeVar

from django.db import DEFAULT_DB_ALIAS, connection, connections, models
from django.db.models.expressions import Col

M = TypeVar("M", bound=models.Model)


class Layout(NamedTuple):
    columns: str
    names: list[str]
    converters: list[tuple[int, Col, Callable[..., object]]]  # with the position of each one's column


def raw_select(tables: Sequence[type[models.Model]], clauses: str, values: Sequence[str | int]) -> list[list[Any]]:
    """Return, for each result row, an instance of each model, or None where an outer join found none.

    `clauses` is the SQL from FROM onwards. Binary fields are deferred.
    """
    database = connections[DEFAULT_DB_ALIAS]
    layouts = [_layout(table) for table in tables]
    with database.cursor() as cursor:
        cursor.execute(f"SELECT {', '.join(layout.columns for layout in layouts)} {clauses}", values)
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


def raw_in_bulk(model: type[M], ids: Sequence[int]) -> dict[int, M]:
    """Return what `model.objects.in_bulk(ids)` would, with binary fields deferred."""
    if not ids:
        return {}
    rows = raw_select([model], f"FROM {model._meta.db_table} WHERE id IN ({', '.join(['%s'] * len(ids))})", ids)
    return {row.pk: row for [row] in rows}


@cache
def _layout(table: type[models.Model]) -> Layout:
    fields = [field for field in table._meta.concrete_fields if not isinstance(field, models.BinaryField)]
    columns, quote = [field.get_col(table._meta.db_table) for field in fields], connection.ops.quote_name
    converters = [
        (position, column, convert)
        for position, column in enumerate(columns)
        for convert in connection.ops.get_db_converters(column) + column.get_db_converters(connection)
    ]
    names = ", ".join(f"{quote(table._meta.db_table)}.{quote(str(field.column))}" for field in fields)
    return Layout(names, [field.attname for field in fields], converters)
