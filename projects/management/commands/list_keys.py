from projects.actor import name_of
from projects.management.base import ProjectCommand, operator_of
from projects.visibility import visible_keys


class Command(ProjectCommand):
    help = "List a project's keys by prefix."

    def handle(self, *, slug: str, **options: object) -> None:
        for key in visible_keys(operator_of(slug)).order_by("id"):
            kind = "agent" if key.agent else "user"
            self.stdout.write(f"{key.prefix}\t{key.status}\t{kind}\t{key.holder}\tmade by {name_of(key.made_by)}")
