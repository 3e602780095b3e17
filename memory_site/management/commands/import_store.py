from argparse import ArgumentParser
from functools import partial
from pathlib import Path
from typing import Any

from memory_site.lib.management import SiteCommand, progress_bar, time_zone
from memory_site.transfer.importers.engine import import_table
from memory_site.transfer.importers.recognise import stores_in
from memory_site.transfer.importers.rows import OUTCOMES, Tally
from projects.actor import AGENT, Actor
from projects.management.base import operator_of
from projects.models import Role


class Command(SiteCommand):
    help = "Import an aisdk, Nova Forge or learner store, an instruction file, or a folder that holds any of them."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("path", type=Path)
        parser.add_argument("--project", required=True, metavar="SLUG")
        parser.add_argument("--dry-run", action="store_true", help="account for every row, and write nothing")
        parser.add_argument("--approve", action="store_true", help="approve new notes, snippets and fixes")
        parser.add_argument("--timezone", type=time_zone, help="of local times that the store does not explain")

    def handle(self, *, path: Path, project: str, dry_run: bool, approve: bool, **options: Any) -> None:
        actor = Actor(operator_of(project).project, "system:import", Role.REVIEWER if approve else AGENT)
        stores, tally = stores_in(path, options["timezone"]), Tally()
        for store in stores:
            self.stdout.write("\n  ".join([store.description, *store.remarks]))
        with progress_bar() as progress:
            for table in (table for store in stores for table in store.tables):
                advance = partial(progress.advance, progress.add_task(table.name, total=table.count))
                import_table(actor, table, tally, dry_run=dry_run, advance=advance)
        self.stdout.write("\n".join(["", *tally.remarks]))
        if unlisted := sum(counts["remarks"] for counts in tally.counts.values()) - len(tally.remarks):
            self.stdout.write(f"… and remarks on {unlisted:,} more rows.")
        columns = ["rows", *OUTCOMES, "remarks"]
        self.stdout.write(f"{'table':<26}" + "".join(f"{name:>11}" for name in columns))
        for name, counts in tally.counts.items():
            self.stdout.write(f"{name:<26}" + "".join(f"{counts[column]:>11}" for column in columns))
        if dry_run:
            self.stdout.write("This was a dry run: nothing was written.")
