from argparse import ArgumentParser

from memory_site.server.overview.contents import CLEARABLE, clear
from projects.management.base import ProjectCommand, operator_of


class Command(ProjectCommand):
    help = "Erase a project's contents for good. Members, keys and the audit log stay."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--kind", action="append", choices=CLEARABLE, help="repeatable (default: all)")
        parser.add_argument("--confirm", default="", metavar="SLUG", help="the slug again")

    def handle(self, *, slug: str, kind: list[str] | None, confirm: str, **options: object) -> None:
        for name, count in clear(actor=operator_of(slug), confirm=confirm, kinds=kind or CLEARABLE).items():
            self.stdout.write(f"Erased {count:,} {name.replace('_', ' ')}")
