from django.template.defaultfilters import filesizeformat

from memory_site.server.overview.contents import statistics
from projects.management.base import ProjectCommand, operator_of


class Command(ProjectCommand):
    help = "Count what a project holds."

    def handle(self, *, slug: str, **options: object) -> None:
        counts = statistics(operator_of(slug).project)
        by_status, size = counts.pop("by_status"), counts.pop("database_bytes")
        for name, count in counts.items():
            parts = ", ".join(f"{number:,} {status}" for status, number in by_status.get(name, {}).items())
            self.stdout.write(f"{name:<16}{count:>10,}  {parts}".rstrip())
        self.stdout.write(f"The site's database takes {filesizeformat(size)}.")
