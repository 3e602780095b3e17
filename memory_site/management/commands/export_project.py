from typing import Any

from memory_site.transfer.export import export_lines
from projects.commands import ProjectCommand, operator_of


class Command(ProjectCommand):
    help = "Write a whole project to standard output as JSON Lines, without keys or passwords."

    def handle(self, *, slug: str, **options: Any) -> None:
        for line in export_lines(operator_of(slug).project):
            self.stdout.write(line)
