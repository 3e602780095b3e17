"""Exact counts that cost the same in a project of any size.

A model opts in with `tallied_by`: up to two columns that split its count. Triggers do the counting, so
no way of writing a row can miss it.
"""

from collections.abc import Iterable
from typing import Any

from django.apps import apps
from django.db import connections, transaction
from django.db.models import Model, Sum

from memory_site.lib import triggers
from projects.models import Project, Tally

_KEY = "project_id, source, part, subpart"


def counts_of(
    model: type[Model], projects: Iterable[Project | int], by: str = "part", **within: object
) -> dict[str, int]:
    tallies = Tally.objects.filter(project__in=projects, source=model._meta.db_table, **within)
    return dict(tallies.values_list(by).annotate(Sum("count")).order_by(by))


def before_migrate(using: str, plan: object = None, **kwargs: object) -> None:
    for model in _tallied() if plan else []:
        triggers.remove(connections[using], _triggers(model, connections[using].vendor))


def after_migrate(using: str, **kwargs: object) -> None:
    connection = connections[using]
    tables = connection.introspection.table_names()
    with transaction.atomic(using), connection.cursor() as cursor:
        for model in _tallied():
            table = model._meta.db_table
            if table in tables and triggers.install(connection, _triggers(model, connection.vendor)):
                cursor.execute("DELETE FROM projects_tally WHERE source = %s", [table])
                cursor.execute(_add(f"SELECT {_key(model, table)}, count(*) FROM {table} GROUP BY 1, 3, 4"))


def _tallied() -> list[Any]:
    return [model for model in apps.get_models() if hasattr(model, "tallied_by") and not model._meta.proxy]


def _triggers(model: Any, vendor: str) -> triggers.Triggers:
    table, build = model._meta.db_table, _by_row if vendor == "sqlite" else _by_statement
    changes = {"INSERT": {"NEW": 1}, "DELETE": {"OLD": -1}}
    if model.tallied_by:
        changes["UPDATE"] = {"OLD": -1, "NEW": 1}
    found = {}
    for change, signs in changes.items():
        when, body, old_keys = build(model, signs)
        # An emptied part goes, as its name may be users' text.
        tidy = f"DELETE FROM projects_tally WHERE ({_KEY}) IN ({old_keys}) AND count <= 0;" if "OLD" in signs else ""
        found[f"tally_{table}_{change.lower()}"] = (f"AFTER {change} ON {table} {when}", body + tidy)
    return found


def _by_row(model: Any, signs: dict[str, int]) -> tuple[str, str, str]:
    moved = f"WHEN ({_key(model, 'OLD')}) != ({_key(model, 'NEW')})" if len(signs) > 1 else ""
    body = "".join(_add(f"VALUES ({_key(model, row)}, {sign})") for row, sign in signs.items())
    return f"FOR EACH ROW {moved}", body, f"SELECT {_key(model, 'OLD')}"


def _by_statement(model: Any, signs: dict[str, int]) -> tuple[str, str, str]:
    """Build a trigger that counts a whole statement, as PostgreSQL slows with each update of a row in a transaction."""
    rows = " UNION ALL ".join(
        f"SELECT {_key(model, f'{row}_ROWS')}, {sign} FROM {row}_ROWS" for row, sign in signs.items()
    )
    net = f"SELECT {_KEY}, sum(sign) FROM ({rows}) AS changed ({_KEY}, sign) GROUP BY {_KEY} HAVING sum(sign) != 0"
    named = " ".join(f"{row} TABLE AS {row}_ROWS" for row in signs)
    return f"REFERENCING {named} FOR EACH STATEMENT", _add(net), f"SELECT {_key(model, 'OLD_ROWS')} FROM OLD_ROWS"


def _key(model: Any, row: str) -> str:
    parts = [f"coalesce(CAST({row}.{column} AS text), '')" for column in model.tallied_by]
    return ", ".join([f"{row}.project_id", f"'{model._meta.db_table}'", *[*parts, "''", "''"][:2]])


def _add(rows: str) -> str:
    return (
        f"INSERT INTO projects_tally ({_KEY}, count) {rows}"
        f" ON CONFLICT ({_KEY}) DO UPDATE SET count = projects_tally.count + excluded.count;"
    )
