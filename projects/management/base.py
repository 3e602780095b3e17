"""The base of commands that act on one project."""

from argparse import ArgumentParser

from memory_site.lib.errors import NotFound
from memory_site.lib.management import SiteCommand
from projects.actor import Actor
from projects.models import Project


def operator_of(slug: str) -> Actor:
    project = Project.objects.filter(slug=slug).first()
    if project is None:
        raise NotFound(f"There is no project {slug}. Make it with `memory-site create_project {slug}`.")
    return Actor.operator(project)


class ProjectCommand(SiteCommand):
    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug", help="the project")
