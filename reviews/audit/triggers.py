"""Database triggers that keep events append-only and revisions unchanged."""

from django.db import connections
from django.db.backends.base.base import BaseDatabaseWrapper

from memory_site.lib import triggers

_REFUSAL = "'Audit events and revisions cannot be changed'"
_PROJECT_EXISTS = "EXISTS (SELECT 1 FROM projects_project WHERE id = OLD.project_id)"
_DROP_EVENTS = "DELETE FROM reviews_event WHERE project_id = OLD.id;"
# SQLite's INSERT OR REPLACE deletes a row without firing delete triggers.
_REPLACES = "EXISTS (SELECT 1 FROM {0} WHERE id = NEW.id OR ({1} = NEW.{1} AND {2} = NEW.{2}))"
_REPLACES_EVENT = _REPLACES.format("reviews_event", "project_id", "seq")
_REPLACES_REVISION = _REPLACES.format("reviews_revision", "chunk_id", "number")

# Name: (when it fires, the condition under which it refuses).
_GUARDS = {
    "event_update": ("BEFORE UPDATE ON reviews_event FOR EACH ROW", "TRUE"),
    "event_delete": ("BEFORE DELETE ON reviews_event FOR EACH ROW", _PROJECT_EXISTS),
    "revision_update": ("BEFORE UPDATE ON reviews_revision FOR EACH ROW", "TRUE"),
}
_OWN_GUARDS = {
    "sqlite": {
        "event_replace": ("BEFORE INSERT ON reviews_event FOR EACH ROW", _REPLACES_EVENT),
        "revision_replace": ("BEFORE INSERT ON reviews_revision FOR EACH ROW", _REPLACES_REVISION),
    },
    "postgresql": {"event_truncate": ("BEFORE TRUNCATE ON reviews_event", "EXISTS (SELECT 1 FROM reviews_event)")},
}


def _triggers(vendor: str) -> triggers.Triggers:
    refuse = {
        "sqlite": "SELECT RAISE(ABORT, {refusal}) WHERE {condition};",
        "postgresql": "IF {condition} THEN RAISE integrity_constraint_violation USING MESSAGE = {refusal}; END IF;",
    }[vendor]
    guards = {
        f"audit_{name}": (timing, refuse.format(refusal=_REFUSAL, condition=condition))
        for name, (timing, condition) in (_GUARDS | _OWN_GUARDS[vendor]).items()
    }
    return guards | {"audit_project_delete": ("AFTER DELETE ON projects_project FOR EACH ROW", _DROP_EVENTS)}


def install(connection: BaseDatabaseWrapper) -> None:
    triggers.install(connection, _triggers(connection.vendor))


def remove(connection: BaseDatabaseWrapper) -> None:
    triggers.remove(connection, _triggers(connection.vendor))


def before_migrate(using: str, plan: object = None, **kwargs: object) -> None:
    if plan:
        remove(connections[using])


def after_migrate(using: str, **kwargs: object) -> None:
    if "reviews_event" in connections[using].introspection.table_names():
        install(connections[using])
