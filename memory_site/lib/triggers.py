"""Database triggers. SQLite rebuilds a table to alter it, so they are removed for a migration and put back."""

from collections.abc import Iterable

from django.db import transaction
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.backends.utils import CursorWrapper

Triggers = dict[str, tuple[str, str]]  # by name: when it fires, and its body

# Each trigger's name and definition. PostgreSQL rewords a trigger's timing, so ours is kept in its comment.
_INSTALLED = {
    "sqlite": "SELECT name, sql FROM sqlite_master WHERE type = 'trigger'",
    "postgresql": """
        SELECT tgname, CASE WHEN tgenabled = 'O' THEN obj_description(pg_trigger.oid, 'pg_trigger') || ' ' || prosrc END
        FROM pg_trigger
        JOIN pg_proc ON pg_proc.oid = tgfoid
        JOIN pg_namespace ON pg_namespace.oid = pronamespace AND nspname = current_schema()
    """,
}


def install(connection: BaseDatabaseWrapper, triggers: Triggers) -> bool:
    """Install the triggers that are missing, disabled or defined otherwise, and return whether there were any."""
    installed = _installed(connection)
    wrong = {
        name: each for name, each in triggers.items() if installed.get(name) != _definition(connection, name, *each)
    }
    with transaction.atomic(connection.alias), connection.cursor() as cursor:
        remove(connection, wrong)
        for name, (timing, body) in wrong.items():
            if connection.vendor == "sqlite":
                cursor.execute(_definition(connection, name, timing, body))
            else:
                _create_on_postgresql(cursor, name, timing, body)
    return bool(wrong)


def remove(connection: BaseDatabaseWrapper, names: Iterable[str]) -> None:
    drop = "DROP TRIGGER IF EXISTS {}" if connection.vendor == "sqlite" else "DROP FUNCTION IF EXISTS {} CASCADE"
    with connection.cursor() as cursor:
        # Only those of this schema: another site may have the same names further along the search path.
        for name in _installed(connection).keys() & set(names):
            cursor.execute(drop.format(name))


def _installed(connection: BaseDatabaseWrapper) -> dict[str, str]:
    with connection.cursor() as cursor:
        cursor.execute(_INSTALLED[connection.vendor])
        return dict(cursor.fetchall())


def _definition(connection: BaseDatabaseWrapper, name: str, timing: str, body: str) -> str:
    if connection.vendor == "sqlite":
        return f"CREATE TRIGGER {name} {timing} BEGIN {body} END"
    return f"{timing} {_function_body(body)}"


def _function_body(body: str) -> str:
    return f"BEGIN {body} RETURN OLD; END"


def _create_on_postgresql(cursor: CursorWrapper, name: str, timing: str, body: str) -> None:
    table = timing.partition(" ON ")[2].split()[0]
    cursor.execute(
        f"CREATE OR REPLACE FUNCTION {name}() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT"
        f" AS $${_function_body(body)}$$"
    )
    cursor.execute(f"CREATE OR REPLACE TRIGGER {name} {timing} EXECUTE FUNCTION {name}()")
    cursor.execute(f"COMMENT ON TRIGGER {name} ON {table} IS $${timing}$$")
