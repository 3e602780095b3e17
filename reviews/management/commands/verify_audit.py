from argparse import ArgumentParser

from django.core.management import CommandError

from memory_site.lib.management import SiteCommand
from projects.management.base import operator_of
from projects.models import Project
from projects.models.project import RESTORING
from reviews.audit.checkpoints import Checkpoint
from reviews.audit.verify import verify


class Command(SiteCommand):
    help = "Verify the audit chain, and every revision and status against it. Exits 1 on a fault."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug", nargs="?", help="one project (default: all)")
        parser.add_argument("--checkpoint", action="append", default=[], help="from audit_checkpoint; repeatable")

    def handle(self, *, slug: str | None, checkpoint: list[str], **options: object) -> None:
        projects = (
            [operator_of(slug).project]
            if slug
            else list(Project.objects.exclude(slug__startswith=RESTORING).order_by("slug"))
        )
        marks = [Checkpoint.parse(text) for text in checkpoint]
        chains = {str(project.chain_id) for project in projects}
        faults = [f"No project checked has the chain {mark.chain}." for mark in marks if mark.chain not in chains]
        for project in projects:
            report = verify(project, [mark for mark in marks if mark.chain == str(project.chain_id)])
            if report.ok:
                self.stdout.write(f"{project}: {report.events:,} events verify")
            else:
                faults.append(f"{project}: {report.fault}")
        if faults:
            raise CommandError("\n".join(faults))
