from argparse import ArgumentParser

from memory_site.lib.database import spooled
from projects.management.base import ProjectCommand, operator_of
from reviews.exports import EXPORTS


class Command(ProjectCommand):
    help = "Print approved answers as chat JSONL, chosen and rejected pairs, or the audit log as CSV."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("name", choices=EXPORTS)

    def handle(self, *, slug: str, name: str, **options: object) -> None:
        self.print_file(spooled(EXPORTS[name](operator_of(slug).project)))
