"""Django's PostgreSQL backend, made to work through a connection pool such as PgBouncer."""

from django.db.backends.postgresql import base, compiler, operations  # type: ignore[attr-defined]
from django.db.backends.utils import CursorWrapper

from memory_site.lib.backends.lengths import CheckedInsert, CheckedOperations

# With the defaults, PostgreSQL finds the first pending chunk by reading past every approved one.
# A value that was set for the role, the database or the connection stands.
PLANNER_SETTINGS = """
    SELECT set_config(name, wanted, false)
    FROM pg_settings JOIN (VALUES ('random_page_cost', '1.1'), ('jit', 'off')) AS ours (name, wanted) USING (name)
    WHERE source IN ('default', 'configuration file')
"""


class InsertCompiler(CheckedInsert, compiler.SQLInsertCompiler):
    pass


class DatabaseOperations(CheckedOperations, operations.DatabaseOperations):
    checked_compilers = CheckedOperations.checked_compilers | {"SQLInsertCompiler": InsertCompiler}


class DatabaseWrapper(base.DatabaseWrapper):
    ops_class = DatabaseOperations

    def init_connection_state(self) -> None:
        """Apply the settings after connecting, as a pool refuses them in the `options` start-up parameter."""
        super().init_connection_state()
        self.connection.execute(PLANNER_SETTINGS)

    def chunked_cursor(self) -> CursorWrapper:
        """Use a server-side cursor only in a transaction, as a pool may change the connection between them."""
        return super().chunked_cursor() if self.in_atomic_block else self.cursor()
