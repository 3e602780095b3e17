from django.conf import settings
from django.core.management import CommandError

from memory_site.lib.management import SiteCommand, progress_bar
from projects.search.vectors import fill_all_vectors, model, rows_lacking_vectors


class Command(SiteCommand):
    help = "Embed whatever the current model has not. It can be stopped and run again."

    def handle(self, **options: object) -> None:
        if model(patient=True) is None:
            raise CommandError(f"Cannot load the model {settings.EMBEDDING_MODEL}.")
        total = sum(rows.count() for rows in rows_lacking_vectors())
        with progress_bar() as progress:
            task = progress.add_task("Embedding", total=total)
            for count in fill_all_vectors():
                progress.advance(task, count)
        self.stdout.write(f"Embedded {total:,} rows with {settings.EMBEDDING_MODEL}.")
