from memory_site.transfer.export import export_project
from projects.management.base import ProjectCommand, operator_of


class Command(ProjectCommand):
    help = "Write a whole project to standard output as JSON Lines, without keys or passwords."

    def handle(self, *, slug: str, **options: object) -> None:
        self.print_file(export_project(operator_of(slug).project))
