from argparse import ArgumentParser
from pathlib import Path

from memory_site.lib.management import SiteCommand, progress_bar
from memory_site.transfer.restore import restore_project


class Command(SiteCommand):
    help = "Create a project from an export."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--as", dest="slug", metavar="SLUG", help="another slug than it had")

    def handle(self, *, file: Path, slug: str | None, **options: object) -> None:
        with progress_bar() as progress:
            task = progress.add_task("Restoring")
            project = restore_project(
                file, slug, lambda done, total: progress.update(task, completed=done, total=total)
            )
        self.stdout.write(f"Restored {project}; its {project.event_count:,} events verify.")
        members = ", ".join(f"{member.user} ({member.role})" for member in project.members.all())
        self.stdout.write(f"Members: {members or 'none'}. Keys are not exported, so make new ones with create_key.")
