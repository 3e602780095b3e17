"""The base of management commands: a refusal becomes one line and exit status 1."""

from argparse import ArgumentTypeError
from typing import IO, Any
from zoneinfo import ZoneInfo

from django.core.management import BaseCommand, CommandError
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from rich.console import Console
from rich.progress import Progress

from memory_site.lib.errors import Refusal


def unapplied_migrations() -> bool:
    executor = MigrationExecutor(connection)
    return bool(executor.migration_plan(executor.loader.graph.leaf_nodes()))


class SiteCommand(BaseCommand):
    requires_system_checks: list[str] = []

    def execute(self, *args: Any, **options: Any) -> str | None:
        if unapplied_migrations():
            raise CommandError("The database is not up to date. Run `memory-site migrate` first.")
        try:
            return super().execute(*args, **options)
        except Refusal as refusal:
            raise CommandError(str(refusal)) from refusal
        except OSError as error:
            raise CommandError(f"{error.filename or 'A file'}: {error.strerror}") from error

    def print_file(self, file: IO[bytes]) -> None:
        with file:
            for line in file:
                self.stdout.write(line.decode(), ending="")


def time_zone(name: str) -> ZoneInfo:
    """Parse a command-line argument that names a time zone."""
    try:
        return ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        raise ArgumentTypeError(f"{name!r} is not a time zone such as Europe/Lisbon") from None


def progress_bar() -> Progress:
    """Return a progress bar that shows on standard error, and only in a terminal."""
    console = Console(stderr=True)
    return Progress(console=console, transient=True, disable=not console.is_terminal)
