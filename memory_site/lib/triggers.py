"""Database triggers. SQLite rebuilds a table to alter it, so they are removed for a migration and put back."""

from collections.abc import Iterable

from django.db.backends.base.base import BaseDatabaseWrapper

Triggers = dict[str, tuple[str, str]]  # by name: when it fires, and its body


def install(connection: BaseDatabaseWrapper, triggers: Triggers) -> bool:
    """Whether any was missing."""
    on_sqlite = connection.vendor == "sqlite"
    with connection.cursor() as cursor:
        cursor.execute("SELECT name FROM sqlite_master" if on_sqlite else "SELECT tgname FROM pg_trigger")
        missing = triggers.keys() - {name for (name,) in cursor.fetchall()}
        for name in sorted(missing):
            timing, body = triggers[name]
            if on_sqlite:
                cursor.execute(f"CREATE TRIGGER {name} {timing} BEGIN {body} END")
            else:
                function = f"FUNCTION {name}() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN {body} RETURN OLD; END $$"
                cursor.execute(f"CREATE OR REPLACE {function}")
                cursor.execute(f"CREATE TRIGGER {name} {timing} EXECUTE FUNCTION {name}()")
    return bool(missing)


def remove(connection: BaseDatabaseWrapper, names: Iterable[str]) -> None:
    drop = "DROP TRIGGER IF EXISTS {}" if connection.vendor == "sqlite" else "DROP FUNCTION IF EXISTS {} CASCADE"
    with connection.cursor() as cursor:
        for name in names:
            cursor.execute(drop.format(name))
