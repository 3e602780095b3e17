"""The learner memory service's database."""

from datetime import datetime
from functools import partial
from typing import Any

from django.db import models

from learners.actions.learners import describe_learners
from learners.actions.records import change_record, store_records
from learners.inputs import LearnerInputSerializer
from learners.kinds import RECORD_KINDS, RecordKind
from learners.models import Level
from memory_site.lib.errors import Conflict
from memory_site.lib.types import JSON, Values
from memory_site.transfer.importers.memory import appending, checked
from memory_site.transfer.importers.rows import Row, Store, Table
from memory_site.transfer.importers.sqlite import Database
from projects.actor import AGENT, Actor

# Each of its tables, and the kind of record that it becomes.
TABLES = {
    "concept_states": "concept-states",
    "episodes": "episodes",
    "tutor_session_summaries": "sessions",
    "threads": "threads",
    "personal_definitions": "definitions",
    "connections": "connections",
    "learner_preferences": "preferences",
    "learning_milestones": "milestones",
    "agent_cost_log": "costs",
}
_LISTS = ["sources", "struggles", "breakthroughs", "agent_notes", "mentions", "partial_answers", "evolution"]
# The service gives every learner this row, though nobody stated any of it.
_DEFAULT_PREFERENCES = {"prefers_examples_first": 1, "prefers_socratic_mode": 0, "tolerance_for_challenge": 0.5}
_DEFAULT_PREFERENCES |= {"typical_session_length": 30, "responds_to_encouragement": 1, "needs_normalization": 1}


def is_learner_store(database: Database) -> bool:
    return bool(database.tables & {"learner_memory", "concept_states"})


def read_learners(database: Database) -> Store:
    store = Store(f"{database.path}: a learner database", [])
    if database.has("users", "id"):
        store.tables.append(Table("users", *database.read("users", "id"), _user, appending(describe_learners)))
    for table, name in TABLES.items():
        identity, kind = "learner_id" if name == "preferences" else "id", RECORD_KINDS[name]
        if database.has(table, identity, "learner_id"):
            rows = database.read(table, identity, "learner_id")
            store.tables.append(Table(table, *rows, partial(_record, kind), partial(_write, kind), kind.model))
    if database.has("learner_memory", "learner_id"):  # last, as storing sessions also sets the last session
        store.tables.append(
            Table("learner_memory", *database.read("learner_memory", "learner_id"), _root, appending(describe_learners))
        )
    return store


def _user(row: Row) -> Values:
    return checked(LearnerInputSerializer, {"learner": row.name, "name": row.source.get("name")})


def _root(row: Row) -> Values:
    fields = {"learner": row.name, "last_session": row.source.get("last_session")}
    return checked(LearnerInputSerializer, fields, created_at=row.time("created_at"))


def _record(kind: RecordKind, row: Row) -> Values:
    source, values, times = row.source, {}, {}
    source_name = {"concept": "concept_id"}
    for field in kind.model._meta.fields:
        column = source_name.get(field.name, field.name)
        if field.editable and column in source:
            if isinstance(field, models.DateTimeField):
                times[field.name] = row.time(column)
            elif (value := _value(row, column, field)) is not None:
                values[field.name] = value
    if "level" in source:
        values["tutor_level"] = row.choice("level", Level.values)
    if kind is RECORD_KINDS["preferences"] and _is_unstated(values):
        values = {}
        row.remarks.append("these are the service's defaults, so no preference counts as stated")
    times.setdefault("created_at", next(iter(times.values()), None))
    record = checked(kind.input_class, values | {"learner": str(source["learner_id"])}, **times)
    if "last_engaged" in times:
        record["last_engaged"] = times["last_engaged"]
    return record | {
        "entries": [_entry(name, item, times["created_at"]) for name in _LISTS for item in _list(row, name)]
    }


def _value(row: Row, column: str, field: models.Field) -> object:
    value = row.source[column]
    if isinstance(field, models.JSONField):
        return [item if column == "agent_calls" else str(item) for item in _list(row, column)]
    if field.choices:
        return row.choice(column, dict(field.choices), field.get_default() or None)
    if value is None or not isinstance(field, models.FloatField | models.IntegerField | models.BooleanField):
        return value if value is None else str(value)
    if not isinstance(value, int | float):
        row.remarks.append(f"{column} {value!r} is not a number, so it is left out")
        return None
    if isinstance(field, models.BooleanField):
        return bool(value)
    is_score = isinstance(field, models.FloatField)
    kept = max(0, min(value, vars(field.validators[-1])["limit_value"] if is_score else 2**31 - 1))
    if (kept := kept if is_score else round(kept)) != value:
        row.remarks.append(f"{column} {value:g} is out of range, and is stored as {kept:g}")
    return kept


def _list(row: Row, column: str) -> list[JSON]:
    value = row.json(column)
    return value if isinstance(value, list) else [value] if value else []


def _entry(name: str, item: Any, fallback: datetime | None) -> list[object]:
    moment = Row("", "", item).time("timestamp") if isinstance(item, dict) else None
    value = {key: part for key, part in item.items() if key != "timestamp"} if moment else item
    return [name, value, moment or fallback]


def _is_unstated(values: Values) -> bool:
    defaults = _DEFAULT_PREFERENCES | {"preferred_pace": "moderate", "preferred_architecture": "unified"}
    return all(value == defaults[name] if name in defaults else not value for name, value in values.items())


def _write(kind: RecordKind, actor: Actor, rows: list[Row]) -> None:
    new = [row for row in rows if not row.is_changed]
    tutor = Actor(actor.project, actor.identity, AGENT)
    for row, (record, _) in zip(
        new, store_records(actor=tutor, kind=kind, items=[row.values for row in new], award=False), strict=True
    ):
        row.target = record.pk
    for row in (row for row in rows if row.is_changed):
        if not kind.model.objects.filter(project=actor.project, pk=row.target or 0, corrected=False).exists():
            raise Conflict("a person here has corrected or deleted it")
        changes = {name: value for name, value in row.values.items() if name != "learner"}
        if kind is RECORD_KINDS["concept-states"]:
            del changes["concept"]
        change_record(actor=Actor.operator(actor.project, actor.name), kind=kind, pk=row.target or 0, changes=changes)
