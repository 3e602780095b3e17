"""The kinds of learner record, and what is particular to storing each."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, ClassVar, Generic, TypeVar

from django.db.models import QuerySet
from django.utils import timezone

from learners import inputs, models
from learners.milestones import Awards, mark
from learners.models import Entry, Record
from learners.models.lists import LISTS
from memory_site.lib.api.serializers import InputSerializer
from memory_site.lib.errors import Forbidden
from memory_site.lib.text import headline
from memory_site.lib.types import JSON, Values
from projects.actor import Actor

R = TypeVar("R", bound=Record)


@dataclass
class Batch:
    """What storing some records gives rise to."""

    actor: Actor
    now: datetime = field(default_factory=timezone.now)
    entries: list[Entry] = field(default_factory=list)
    awards: Awards = field(default_factory=Awards)

    def complete(self, row: Any, entries: list[tuple[str, JSON, datetime | None]]) -> None:
        """Add those of another store's (list, value, time) that the record lacks."""
        held = [entry for entry in self.entries[-1:] if getattr(entry, LISTS[entry.list]) is row]
        have = [(entry.list, entry.value) for entry in [*held, *(row.entries.all() if row.pk and entries else [])]]
        for name, value, at in entries:
            if (name, value) in have:
                have.remove((name, value))
            else:
                self.append(row, name, value, at)

    def append(self, row: Record, name: str, value: JSON, at: datetime | None = None) -> None:
        owner = {"project": self.actor.project, "learner": row.learner, LISTS[name]: row}
        self.entries.append(Entry(list=name, value=value, created_at=at or self.now, **owner))


class RecordKind(Generic[R]):
    model: type[R]
    input_class: ClassVar[type[InputSerializer]]
    identity: ClassVar[list[str] | None] = None  # posting again with these equal updates the record
    lists: ClassVar[dict[str, str]] = {}  # each input that appends, and its list
    agents_may_change: ClassVar[list[str] | None] = None  # all by default; the rest is a reviewer's correction
    headline: ClassVar[list[str]]  # what a list shows

    def summary(self, row: R) -> str:
        parts = [getattr(row, name) for name in self.headline]
        return headline(" · ".join("; ".join(part) if isinstance(part, list) else str(part) for part in parts if part))

    def with_concepts(self, rows: QuerySet[R]) -> QuerySet[R]:
        has_concept = self.model in (models.ConceptState, models.Attempt)
        return rows.select_related("concept").defer("concept__ease") if has_concept else rows

    def apply(self, batch: Batch, row: R, values: Values) -> None:
        for name, value in values.items():
            if name in self.lists:
                batch.append(row, self.lists[name], value)
            elif name == "entries":
                batch.complete(row, value)
            else:
                setattr(row, name, value)
        if hasattr(row, "updated_at"):
            row.updated_at = values.get("updated_at", batch.now)
        if row._state.adding and hasattr(row, "timestamp"):
            row.timestamp = values.get("timestamp", row.created_at)


class ConceptStates(RecordKind[models.ConceptState]):
    model, input_class, identity = models.ConceptState, inputs.ConceptStateInputSerializer, ["concept"]
    lists = {"add_source": "sources", "add_struggle": "struggles", "add_breakthrough": "breakthroughs"}
    headline = ["display_name", "standing"]

    def apply(self, batch: Batch, row: models.ConceptState, values: Values) -> None:
        values, actor = dict(values), batch.actor
        # Renaming, tuning and a teacher's opinion are not study.
        studied = values.keys() & {"confidence", *self.lists} or (actor.is_agent and values.get("level"))
        if (row._state.adding or studied) and values.get("level") != models.Level.UNENCOUNTERED:
            row.last_engaged, row.engagement_count = batch.now, row.engagement_count + 1
        if "level" in values:
            values["tutor_level" if actor.is_agent else "teacher_level"] = values.pop("level") or ""
        for who in ("tutor", "teacher"):
            if f"{who}_level" in values:
                values[who] = actor.identity
        if "add_source" in values and values["add_source"] in self._sources(batch, row):
            del values["add_source"]
        super().apply(batch, row, values)
        row.schedule()
        if "add_breakthrough" in values:
            batch.awards.give(row.learner, "first_breakthrough", "First breakthrough", batch.now, row.concept.key)

    def _sources(self, batch: Batch, row: models.ConceptState) -> list[JSON]:
        entries = [entry for entry in batch.entries if entry.state is row] + ([*row.entries.all()] if row.pk else [])
        return [entry.value for entry in entries if entry.list == "sources"]


class Episodes(RecordKind[models.Episode]):
    model, input_class = models.Episode, inputs.EpisodeInputSerializer
    agents_may_change = ["importance", "agent_notes"]
    headline = ["type", "content"]

    def apply(self, batch: Batch, row: models.Episode, values: Values) -> None:
        values, embedded = dict(values), row.text_to_embed()
        for note in values.pop("agent_notes", []):
            batch.append(row, "agent_notes", note)
        super().apply(batch, row, values)
        if row.text_to_embed() != embedded:
            row.vector, row.vector_model = None, ""
        row.version = batch.actor.project.version
        if row.type == "breakthrough":
            concept = row.concepts[0][:200] if row.concepts else ""
            batch.awards.give(row.learner, "first_breakthrough", "First breakthrough", row.timestamp, concept)


class Sessions(RecordKind[models.Session]):
    model, input_class, identity = models.Session, inputs.SessionInputSerializer, ["session_id"]
    headline = ["session_id", "narrative_summary"]


class Threads(RecordKind[models.Thread]):
    model, input_class = models.Thread, inputs.ThreadInputSerializer
    lists = {"add_mention": "mentions", "add_partial_answer": "partial_answers"}
    headline = ["status", "question"]

    def apply(self, batch: Batch, row: models.Thread, values: Values) -> None:
        super().apply(batch, row, {"last_touched": batch.now} | values)


class Definitions(RecordKind[models.Definition]):
    model, input_class, identity = models.Definition, inputs.DefinitionInputSerializer, ["term"]
    headline = ["term", "definition"]

    def apply(self, batch: Batch, row: models.Definition, values: Values) -> None:
        if row.definition and values.get("definition", row.definition) != row.definition:
            batch.append(row, "evolution", {"definition": row.definition})
        super().apply(batch, row, values)


class Connections(RecordKind[models.Connection]):
    model, input_class, identity = models.Connection, inputs.ConnectionInputSerializer, ["concept_a", "concept_b"]
    headline = ["concept_a", "relationship", "concept_b"]

    def apply(self, batch: Batch, row: models.Connection, values: Values) -> None:
        super().apply(batch, row, values)
        if row.source != "tutor_suggested":
            batch.awards.give(row.learner, "connection_made", "First connection between ideas", row.created_at)


class Preferences(RecordKind[models.Preferences]):
    model, input_class, identity = models.Preferences, inputs.PreferencesInputSerializer, []
    headline = ["statements"]


class Milestones(RecordKind[models.Milestone]):
    model, input_class = models.Milestone, inputs.MilestoneInputSerializer
    agents_may_change = ["acknowledged"]
    headline = ["type", "title"]

    def apply(self, batch: Batch, row: models.Milestone, values: Values) -> None:
        super().apply(batch, row, values)
        if mark(row.type, row.concept) not in row.learner.awarded:
            row.learner.awarded.append(mark(row.type, row.concept))


class Costs(RecordKind[models.Cost]):
    model, input_class = models.Cost, inputs.CostInputSerializer
    agents_may_change = []
    headline = ["agent_role", "architecture", "input_tokens", "output_tokens"]


class Entries(RecordKind[Entry]):
    """Added through their records; here only to be corrected."""

    model, input_class = Entry, inputs.EntryInputSerializer
    agents_may_change = []
    headline = ["list", "text"]


class Attempts(RecordKind[models.Attempt]):
    """Added by `record_attempts`; here only to be corrected."""

    model, input_class = models.Attempt, inputs.AttemptInputSerializer
    agents_may_change = []
    headline = ["concept_name", "item", "outcome"]


RECORD_KINDS: dict[str, RecordKind] = {
    "concept-states": ConceptStates(),
    "episodes": Episodes(),
    "sessions": Sessions(),
    "threads": Threads(),
    "definitions": Definitions(),
    "connections": Connections(),
    "preferences": Preferences(),
    "milestones": Milestones(),
    "costs": Costs(),
    "entries": Entries(),
    "attempts": Attempts(),
}


def must_be_allowed_to_change(actor: Actor, kind: RecordKind, names: Iterable[str]) -> None:
    actor.must_write()
    if actor.is_agent and kind.agents_may_change is not None:
        for name in set(names) - set(kind.agents_may_change):
            raise Forbidden("Only a reviewer may correct this.", field=name)
