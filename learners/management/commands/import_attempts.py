from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import CommandError

from learners.gradebook.importing import Options, import_gradebook, read_gradebook
from memory_site.lib.management import SiteCommand, time_zone
from projects.management.base import operator_of

MAX_ERRORS = 50


class Command(SiteCommand):
    help = "Record answers from a gradebook saved as CSV or TSV."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--project", required=True, metavar="SLUG")
        parser.add_argument("--dry-run", action="store_true", help="say what would be created, and write nothing")
        parser.add_argument(
            "--pass-mark", type=float, metavar="PERCENT", help="what counts as right, for partial marks"
        )
        parser.add_argument("--out-of", type=float, metavar="N", help="full marks, where the sheet does not say")
        parser.add_argument("--day-first", action="store_true", default=None, help="01/02/2026 is 1 February")
        parser.add_argument(
            "--month-first", action="store_false", default=None, dest="day_first", help="it is 2 January"
        )
        parser.add_argument("--timezone", type=time_zone, default="UTC", dest="zone", help="of times with no offset")
        parser.add_argument("--encoding", help="if it is not UTF-8, UTF-16 or Windows-1252")

    def handle(self, *, file: Path, project: str, dry_run: bool, **options: Any) -> None:
        actor = operator_of(project)
        book = read_gradebook(
            actor, file.read_bytes(), Options(**{name: options[name] for name in Options.__annotations__})
        )
        if book.errors:
            listed = "\n".join(book.errors[:MAX_ERRORS])
            raise CommandError(f"Nothing was imported. {len(book.errors):,} rows of {file} cannot be read:\n{listed}")
        right = sum(attempt["correct"] for attempt in book.attempts)
        self.stdout.write(
            f"{len(book.attempts):,} answers, {right:,} of them right; {book.blank:,} cells with no answer."
        )
        if times := [attempt["at"] for attempt in book.attempts if "at" in attempt]:
            self.stdout.write(f"From {min(times):%Y-%m-%d %H:%M} to {max(times):%Y-%m-%d %H:%M} UTC.")
        for what, names in [("learners", book.learners.new), ("concepts", book.concepts.new)]:
            self.stdout.write(f"New {what}: {', '.join(names) or 'none'}")
        if dry_run:
            self.stdout.write("This was a dry run: nothing was written.")
        else:
            added = import_gradebook(actor=actor, book=book)
            self.stdout.write(f"Recorded {added:,}; {len(book.attempts) - added:,} were there already.")
