"""What each learner record may contain. Lengths, ranges and choices come from the models."""

from datetime import UTC, datetime

from rest_framework import serializers

from learners import models
from memory_site.lib import limits
from memory_site.lib.api.serializers import (
    AnyCaseChoiceField,
    CountField,
    InputSerializer,
    ModelInputSerializer,
    NumberField,
    TextField,
    UTCDateTimeField,
)
from projects.inputs import BudgetInput

LEARNER = "Your own id for the person. They are created on first use."
# Outside these, adding a review interval to a date could overflow.
EARLIEST, LATEST = datetime(1970, 1, 1, tzinfo=UTC), datetime(3000, 1, 1, tzinfo=UTC)


def _in_living_memory(moment: datetime) -> None:
    if not EARLIEST <= moment < LATEST:
        raise serializers.ValidationError("Expected a time between 1970 and 3000.")


def _appended(what: str) -> serializers.JSONField:
    return serializers.JSONField(required=False, help_text=f"Appends {what}: a string, or any JSON.")


class LearnerInputSerializer(InputSerializer):
    learner = TextField(required=True, help_text=LEARNER)
    name = TextField()
    groups = serializers.ListField(child=TextField(required=True), max_length=limits.MAX_TAGS, required=False)
    last_session = TextField()


class RecordInput(ModelInputSerializer):
    learner = TextField(required=True, help_text=LEARNER)


def _hidden_fields(table: type[models.Record]) -> list[str]:
    hidden = [field.name for field in table._meta.concrete_fields if field.primary_key or not field.editable]
    return ["project", *hidden]


class ConceptStateInputSerializer(RecordInput):
    concept = TextField(required=True)
    level = AnyCaseChoiceField(
        models.Level.values, allow_null=True, help_text="From a member it stands until one sends null."
    )
    last_engaged = UTCDateTimeField(
        validators=[_in_living_memory], help_text="Now, by default, for anything that counts as study."
    )
    add_source = _appended("a source, unless it is there")
    add_struggle = _appended("a struggle")
    add_breakthrough = _appended("a breakthrough")

    class Meta:
        model = models.ConceptState
        exclude = _hidden_fields(model)


class EpisodeInputSerializer(RecordInput):
    agent_notes = serializers.ListField(
        child=serializers.JSONField(), max_length=limits.MAX_BATCH_SIZE, required=False, help_text="Appended."
    )

    class Meta:
        model = models.Episode
        exclude = _hidden_fields(model)


class SessionInputSerializer(RecordInput):
    agent_calls = serializers.ListField(child=serializers.JSONField(), max_length=limits.MAX_BATCH_SIZE, required=False)

    class Meta:
        model = models.Session
        exclude = _hidden_fields(model)


class ThreadInputSerializer(RecordInput):
    add_mention = _appended("a mention")
    add_partial_answer = _appended("a partial answer")

    class Meta:
        model = models.Thread
        exclude = _hidden_fields(model)


class DefinitionInputSerializer(RecordInput):
    class Meta:
        model = models.Definition
        exclude = _hidden_fields(model)


class ConnectionInputSerializer(RecordInput):
    class Meta:
        model = models.Connection
        exclude = _hidden_fields(model)


class PreferencesInputSerializer(RecordInput):
    class Meta:
        model = models.Preferences
        exclude = _hidden_fields(model)


class MilestoneInputSerializer(RecordInput):
    class Meta:
        model = models.Milestone
        exclude = _hidden_fields(model)


class CostInputSerializer(RecordInput):
    class Meta:
        model = models.Cost
        exclude = _hidden_fields(model)


class EntryInputSerializer(InputSerializer):
    value = serializers.JSONField()


class PredictionInput(InputSerializer):
    learner = TextField(required=True, help_text=LEARNER)
    concept = TextField(required=True)
    item = TextField(help_text="The question or exercise.")
    at = UTCDateTimeField(validators=[_in_living_memory], help_text="Now by default.")


class AttemptInputSerializer(PredictionInput):
    correct = serializers.BooleanField()
    rating = CountField(
        1, 4, help_text="For FSRS: 1 forgotten, 2 hard, 3 good, 4 easy. By default 3 if correct, else 1."
    )
    confidence = NumberField(help_text="How sure the learner was.")
    key = TextField(help_text="Your own id for the answer. Sent again, it is not counted twice.")


class ConceptInputSerializer(InputSerializer):
    label = TextField()  # type: ignore[assignment]


class MergeSerializer(InputSerializer):
    into = TextField(required=True, help_text="The key of the concept that remains.")


class LearnerContextInputSerializer(BudgetInput):
    learner = TextField(required=True)
