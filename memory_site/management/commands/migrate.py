from typing import Any

from django.core.management.commands import migrate
from django.db import connection, transaction
from django.db.migrations import Migration

from memory_site.lib.management import unapplied_migrations
from memory_site.transfer.staging import remove_abandoned_restores
from memory_site.transfer.upgrade import upgrade_project
from projects.models import Project


class Command(migrate.Command):
    """Django's own, in one transaction: triggers are off while it runs, and a failure must not leave them so."""

    def handle(self, *args: Any, **options: Any) -> None:
        # SQLite cannot suspend its foreign keys inside a transaction, as each migration would.
        with connection.constraint_checks_disabled(), transaction.atomic():
            was_behind = unapplied_migrations()
            super().handle(*args, **options)
            is_current = not unapplied_migrations()
            if was_behind and is_current:
                for project in Project.objects.order_by("id"):
                    upgrade_project(project)
        if is_current:
            remove_abandoned_restores()

    def migration_progress_callback(self, action: str, migration: Migration | None = None, fake: bool = False) -> None:
        if action.endswith("apply_success") and connection.vendor == "postgresql":
            connection.check_constraints()  # it alters no table that has checks deferred from an earlier migration
        super().migration_progress_callback(action, migration, fake)
