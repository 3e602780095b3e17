from typing import Any

from projects.commands import ProjectCommand, operator_of
from projects.reading import visible_keys


class Command(ProjectCommand):
    help = "List a project's keys by prefix."

    def handle(self, *, slug: str, **options: Any) -> None:
        for key in visible_keys(operator_of(slug)).order_by("id"):
            self.stdout.write(f"{key.prefix}\t{key.status}\t{'agent' if key.agent else 'user'}\t{key.holder}")
