from argparse import ArgumentParser

from projects.actions.projects import create_project
from projects.management.base import ProjectCommand


class Command(ProjectCommand):
    help = "Create a project."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--name", default="", help="the name that pages show")

    def handle(self, *, slug: str, name: str, **options: object) -> None:
        project = create_project(slug=slug, name=name)
        self.stdout.write(f"Created {project}. Next: memory-site add_member {project} USERNAME --role owner")
