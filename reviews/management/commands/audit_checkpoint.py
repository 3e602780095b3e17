from django.core.management import CommandError

from projects.management.base import ProjectCommand, operator_of
from reviews.audit.verify import verify


class Command(ProjectCommand):
    help = "Verify a project's log and print a checkpoint to keep somewhere else."

    def handle(self, *, slug: str, **options: object) -> None:
        report = verify(operator_of(slug).project)
        if not report.ok:
            raise CommandError(f"{slug}: {report.fault}")
        self.stdout.write(str(report.checkpoint))
