import shutil
from argparse import ArgumentParser
from pathlib import Path

from django.conf import settings
from django.core.management import CommandError
from django.db import DatabaseError, connection

from memory_site.lib.home import DATABASE, SECRET_KEY
from memory_site.lib.management import SiteCommand


class Command(SiteCommand):
    help = "Copy a live SQLite home, consistently, into a new folder that can be used as MEMORY_SITE_HOME."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("folder", type=Path)

    def handle(self, *, folder: Path, **options: object) -> None:
        if connection.vendor != "sqlite":
            raise CommandError("This site is on PostgreSQL. Back it up with pg_dump.")
        folder.mkdir(mode=0o700, parents=True)
        draft = folder / f"{DATABASE}.partial"
        try:
            draft.touch(mode=0o600)
            with connection.cursor() as cursor:
                cursor.execute("VACUUM INTO %s", [str(draft)])
        except DatabaseError as error:
            shutil.rmtree(folder)
            raise CommandError(f"Nothing was copied: {error}") from error
        if (settings.HOME / SECRET_KEY).exists():
            shutil.copy(settings.HOME / SECRET_KEY, folder)
        draft.rename(folder / DATABASE)
        self.stdout.write(f"Copied the site to {folder}.")
