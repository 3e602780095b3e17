"""Another program's SQLite file, opened so that nothing in its folder changes."""

import sqlite3
from collections.abc import Iterator
from pathlib import Path

from memory_site.lib.errors import Invalid
from memory_site.transfer.importers.rows import Row


class Database:
    def __init__(self, path: Path) -> None:
        # Even a read-only open makes side files for a WAL database, unless it is declared immutable.
        mode = "mode=ro" if Path(f"{path}-wal").exists() else "immutable=1"
        self.path, self.connection = path, sqlite3.connect(f"{path.resolve().as_uri()}?{mode}", uri=True)
        self.connection.row_factory = sqlite3.Row
        self.connection.text_factory = lambda raw: raw.decode(errors="surrogateescape")  # refused later, by row
        try:
            health = self.connection.execute("PRAGMA quick_check(1)").fetchone()[0]
        except sqlite3.DatabaseError as error:
            health = str(error)
        if health != "ok":
            raise Invalid(f"{path} is damaged: {health}")
        self.tables = {row[0] for row in self.connection.execute("SELECT name FROM sqlite_master WHERE type = 'table'")}

    def has(self, table: str, *columns: str) -> bool:
        """Return whether the table exists. One of the wrong shape is refused before anything is written."""
        if table not in self.tables:
            return False
        found = {row["name"] for row in self.connection.execute(f"PRAGMA table_info({table})")}
        if missing := set(columns) - found:
            raise Invalid(f"{self.path} has an unknown schema: {table} has no column {min(missing)}.")
        return True

    def read(self, table: str, *identity: str) -> tuple[int, Iterator[Row]]:
        """Return the number of rows, and the rows in the order they were stored."""

        def rows() -> Iterator[Row]:
            for found in self.connection.execute(f"SELECT * FROM {table} ORDER BY rowid"):
                source = dict(found)
                name, key = str(source[identity[0]]), [source[column] for column in identity]
                source.pop("id", None)  # some stores renumber a row on every save
                yield Row(name, key, source)

        return self.connection.execute(f"SELECT count(*) FROM {table}").fetchone()[0], rows()
