from projects.management.base import ProjectCommand, operator_of
from projects.markdown import notes_as_markdown


class Command(ProjectCommand):
    help = "Print a project's approved notes as Markdown."

    def handle(self, *, slug: str, **options: object) -> None:
        self.stdout.write(notes_as_markdown(operator_of(slug).project))
