"""Restores an export in batches, into a project that nobody can reach until it is whole."""

import secrets
import sqlite3
from collections.abc import Callable, Collection
from contextlib import closing
from pathlib import Path
from typing import Any
from uuid import UUID

from django.apps import apps
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import DataError, IntegrityError, models, transaction

from memory_site.lib.api.serializers import validated
from memory_site.lib.backends.lengths import lengths_unchecked
from memory_site.lib.errors import Conflict, Invalid
from memory_site.lib.types import Values
from memory_site.transfer.format import PROJECT_FIELDS, TABLES, fields_of, unsealed
from memory_site.transfer.staging import hidden_slug, remove_abandoned_restores
from memory_site.transfer.upgrade import upgrade_project, upgrade_records
from projects.actions.invitations import admit
from projects.inputs import NewProjectSerializer
from projects.models import Project
from reviews.audit.verify import verify

BATCH_SIZE = 2_000
_NEVER_REFERRED_TO = {
    "projects.message",
    "projects.importedrow",
    "reviews.decision",
    "reviews.endorsement",
    "reviews.feedback",
    "reviews.keptmemory",
    "reviews.submission",
    "learners.attempt",
}


def restore_project(path: Path, slug: str | None, show: Callable[[int, int], None]) -> Project:
    total = sum(1 for _ in unsealed(path))  # damage anywhere stops it before anything is written
    records = unsealed(path)
    header = next(records)
    remove_abandoned_restores()
    try:
        with hidden_slug() as hidden, lengths_unchecked():
            project = _project_of(header["project"])
            slug = validated(NewProjectSerializer, {"slug": slug or project.slug})["slug"]
            if Project.objects.filter(slug=slug).exists():
                raise Conflict(f"A project named {slug} exists already. Restore under another name with --as.")
            project.slug = hidden
            project.save()
            with closing(Restorer(project)) as restorer:
                for done, record in enumerate(upgrade_records(records)):
                    restorer.add(record["table"], record["row"])
                    if done % BATCH_SIZE == 0:
                        show(done, total)
                restorer.flush()
            if fault := verify(project).fault:
                raise Invalid(f"{path} was not restored, as its audit log does not verify. {fault}")
            _reveal(project, str(slug), header["members"])
    except (KeyError, TypeError, ValueError, ValidationError, IntegrityError, DataError) as error:
        raise Invalid(f"{path} was not restored, as a row does not fit: {error!r}") from error
    return project


def _project_of(settings: Values) -> Project:
    _must_be_known("project", settings.keys() - PROJECT_FIELDS)
    fields: list[Any] = [Project._meta.get_field(name) for name in settings]
    return Project(**{field.name: field.to_python(settings[field.name]) for field in fields})


def _must_be_known(what: str, unknown: Collection[str]) -> None:
    if unknown:
        raise Invalid(f"This release does not know `{min(unknown)}` of {what}. Upgrade, then restore the file again.")


@transaction.atomic
def _reveal(project: Project, slug: str, members: list[Values]) -> None:
    for member in members:
        user = User.objects.filter(username=member["username"]).first() or User.objects.create_user(member["username"])
        admit(project, user, member["role"], member["groups"])
    upgrade_project(project)
    project.slug = slug
    project.save(update_fields=["slug"])


class Restorer:
    """Gives rows new ids. The map from the old ones is on disk, so memory stays flat."""

    def __init__(self, project: Project) -> None:
        self.project, self.table = project, ""
        self.pending: list[tuple[object, models.Model]] = []
        self.mask = secrets.randbits(128)  # makes new UUIDs from old, with no map
        self.ids = sqlite3.connect("")
        self.ids.execute("CREATE TABLE ids (name, old, new, PRIMARY KEY (name, old)) WITHOUT ROWID")

    def add(self, table: str, values: Values) -> None:
        if table != self.table or len(self.pending) == BATCH_SIZE or values.get("merged_into"):
            self.flush()
            _must_be_known("the export", {table} - TABLES.keys())
            self.table, self.model = table, apps.get_model(table)
            self.fields = {field.name: field for field in fields_of(table)}
        _must_be_known(table, values.keys() - self.fields.keys())
        # A field that was added after the export was written takes its default.
        row = {self.fields[name].attname: self._value(self.fields[name], value) for name, value in values.items()}
        if table == "projects.importedrow":
            row["target"] = self._new_id(row["table"], row["target"])
        scope = {"project_id": self.project.pk} if TABLES[table] == "project" else {}
        self.pending.append((values.get("id"), self.model(**row, **scope)))

    def flush(self) -> None:
        if not self.pending:
            return
        with transaction.atomic():
            self.model._base_manager.bulk_create([row for _, row in self.pending])
        if self.model._meta.auto_field and self.table not in _NEVER_REFERRED_TO:
            self.ids.executemany(
                "INSERT INTO ids VALUES (?, ?, ?)", [(self.table, old, row.pk) for old, row in self.pending]
            )
        self.pending = []

    def close(self) -> None:
        self.ids.close()

    def _value(self, field: Any, value: Any) -> Any:
        if value is None or isinstance(field, models.AutoField):
            return None
        if isinstance(field.target_field if field.is_relation else field, models.UUIDField) and (
            field.is_relation or field.primary_key
        ):
            return UUID(int=UUID(value).int ^ self.mask)
        if field.is_relation:
            if (new := self._new_id(field.related_model._meta.label_lower, value)) is None:
                raise KeyError(f"{field.name} {value}")
            return new
        return field.to_python(value)

    def _new_id(self, table: str, old: int | None) -> int | None:
        found = self.ids.execute("SELECT new FROM ids WHERE name = ? AND old = ?", [table, old]).fetchone()
        return found and found[0]
