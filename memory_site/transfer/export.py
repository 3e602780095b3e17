from collections.abc import Iterator
from typing import IO, Any

from django.apps import apps
from django.db.models import F, OrderBy

from memory_site.lib.database import spooled
from memory_site.transfer.format import FORMAT, PROJECT_FIELDS, TABLES, VERSION, fields_of, sealed
from projects.models import Project

# Rows go in id order, but for these.
_ORDER: dict[str, list[str | OrderBy]] = {
    "reviews.revision": ["chunk", "number"],
    "reviews.run": ["revision__chunk", "revision__number"],
    "learners.concept": [F("merged_into").asc(nulls_first=True), "id"],
}


def export_project(project: Project) -> IO[bytes]:
    """Export the project at one moment, without keys or passwords."""
    return spooled(f"{line}\n" for line in sealed(_records(project.pk)))


def _records(pk: int) -> Iterator[dict[str, Any]]:
    project = Project.objects.get(pk=pk)
    members = project.members.order_by("id").values("role", "groups", username=F("user__username"))
    settings = {name: getattr(project, name) for name in PROJECT_FIELDS}
    yield {"format": FORMAT, "version": VERSION, "project": settings, "members": list(members)}
    for table, path in TABLES.items():
        names = [field.name for field in fields_of(table)]
        rows = apps.get_model(table)._base_manager.filter(**{path: pk}).order_by(*_ORDER.get(table, ["pk"]))
        for values in rows.values_list(*names).iterator(500):
            yield {"table": table, "row": dict(zip(names, values, strict=True))}
