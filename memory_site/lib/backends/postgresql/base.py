"""Django's PostgreSQL backend, made to work through a connection pool such as PgBouncer."""

from typing import Any

from django.db.backends.postgresql import base, operations

from memory_site.lib.backends.lengths import CheckedOperations

# With the defaults, PostgreSQL finds the first pending chunk by reading past every approved one.
# A value that was set for the role, the database or the connection stands.
PLANNER_SETTINGS = """
    SELECT set_config(name, wanted, false)
    FROM pg_settings JOIN (VALUES ('random_page_cost', '1.1'), ('jit', 'off')) AS ours (name, wanted) USING (name)
    WHERE source IN ('default', 'configuration file')
"""


class DatabaseOperations(CheckedOperations, operations.DatabaseOperations):
    pass


class DatabaseWrapper(base.DatabaseWrapper):
    ops_class = DatabaseOperations

    def init_connection_state(self) -> None:
        """A pool refuses settings that come as the `options` start-up parameter."""
        super().init_connection_state()
        self.connection.execute(PLANNER_SETTINGS)

    def chunked_cursor(self) -> Any:
        """A pool may change the server's connection between transactions, which would lose a server-side cursor."""
        return super().chunked_cursor() if self.in_atomic_block else self.cursor()
