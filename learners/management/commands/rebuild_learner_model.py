from learners.actions.rebuild import rebuild_model
from projects.management.base import ProjectCommand, operator_of


class Command(ProjectCommand):
    help = "Retrain a project's answer model from its attempts, in the order they were made."

    def handle(self, *, slug: str, **options: object) -> None:
        rebuild_model(actor=operator_of(slug))
        self.stdout.write("Rebuilt.")
