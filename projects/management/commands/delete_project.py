from argparse import ArgumentParser

from projects.actions.projects import delete_project
from projects.management.base import ProjectCommand, operator_of


class Command(ProjectCommand):
    help = "Delete a project with everything in it, its audit log included."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--confirm", default="", metavar="SLUG", help="the slug again")

    def handle(self, *, slug: str, confirm: str, **options: object) -> None:
        delete_project(actor=operator_of(slug), confirm=confirm)
        self.stdout.write(f"Deleted {slug}.")
