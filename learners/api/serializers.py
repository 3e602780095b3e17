"""How learners and their records read in the API and in an export."""

from collections.abc import Sequence
from typing import Any

from django.db.models import prefetch_related_objects
from rest_framework import serializers

from learners import models
from learners.models import Record
from learners.models.lists import LISTS
from memory_site.lib.api.serializers import (
    ModelOutputSerializer,
    UTCDateTimeField,
    WrittenSerializer,
    cached_serializer,
)
from memory_site.lib.types import Values
from projects.api.serializers import NameField

_INTERNAL = {"project", "vector", "vector_model", "version", "trace", "tutor", "teacher", *LISTS.values()}


def _internal_fields(table: type[Record]) -> list[str]:
    internal = _INTERNAL - ({"definition"} if table is models.Definition else set())
    return [each.name for each in table._meta.fields if each.name in internal]


class Output(WrittenSerializer, ModelOutputSerializer):
    # Fields with a default stay optional in the schema.
    build_standard_field = serializers.ModelSerializer.build_standard_field


class LearnerSerializer(Output):
    learner = serializers.CharField(source="key")
    groups = serializers.ListField(source="group_names", child=serializers.CharField())

    class Meta:
        model = models.Learner
        fields = ["id", "learner", "name", "groups", "last_session", "last_active", "created_at", "redacted"]


class ConceptSerializer(Output):
    class Meta:
        model = models.Concept
        fields = ["id", "key", "label", "redacted"]


class RecordSerializer(Output):
    learner = serializers.CharField(source="learner.key")


class ListedSerializer(serializers.Serializer[object]):
    id = serializers.IntegerField()
    value = serializers.JSONField()
    created_at = UTCDateTimeField(required=True)


def _listed(name: str) -> ListedSerializer:
    return ListedSerializer(many=True, source=f"lists.{name}")


class ConceptStateSerializer(RecordSerializer):
    concept = serializers.CharField(source="concept.key")
    label = serializers.CharField(source="display_name")  # type: ignore[assignment]
    level = serializers.CharField(help_text="As stated: a teacher's, else the tutor's.")
    stated_by = NameField()
    estimated_level = serializers.CharField(help_text="What the answers show.")
    estimated_calibration = serializers.FloatField(
        allow_null=True, help_text="1 less the gap from confidence to mastery."
    )
    standing = serializers.CharField(help_text="A teacher's level, else the estimate, else the tutor's.")
    attempts = serializers.IntegerField()
    due = serializers.BooleanField(source="is_due")
    sources, struggles, breakthroughs = map(_listed, ["sources", "struggles", "breakthroughs"])

    class Meta:
        model = models.ConceptState
        exclude = _internal_fields(model)


class EpisodeSerializer(RecordSerializer):
    current_importance = serializers.FloatField(help_text="`importance`, faded with age.")
    score = serializers.FloatField(required=False, help_text="In a search.")
    agent_notes = _listed("agent_notes")

    class Meta:
        model = models.Episode
        exclude = _internal_fields(model)


class SessionSerializer(RecordSerializer):
    class Meta:
        model = models.Session
        exclude = _internal_fields(model)


class ThreadSerializer(RecordSerializer):
    mentions, partial_answers = map(_listed, ["mentions", "partial_answers"])

    class Meta:
        model = models.Thread
        exclude = _internal_fields(model)


class DefinitionSerializer(RecordSerializer):
    evolution = _listed("evolution")

    class Meta:
        model = models.Definition
        exclude = _internal_fields(model)


class ConnectionSerializer(RecordSerializer):
    class Meta:
        model = models.Connection
        exclude = _internal_fields(model)


class PreferencesSerializer(RecordSerializer):
    class Meta:
        model = models.Preferences
        exclude = _internal_fields(model)


class MilestoneSerializer(RecordSerializer):
    class Meta:
        model = models.Milestone
        exclude = _internal_fields(model)


class CostSerializer(RecordSerializer):
    class Meta:
        model = models.Cost
        exclude = _internal_fields(model)


class EntrySerializer(RecordSerializer):
    class Meta:
        model = models.Entry
        exclude = _internal_fields(model)


class AttemptSerializer(RecordSerializer):
    concept = serializers.CharField(source="concept.key")
    predicted = serializers.FloatField(help_text="The chance of success as estimated before this outcome was seen.")

    class Meta:
        model = models.Attempt
        exclude = _internal_fields(model)


SERIALIZERS = {each.Meta.model: each for each in RecordSerializer.__subclasses__()}


def present_records(rows: Sequence[Any]) -> list[Values]:
    """Serialize records, which must all be of one kind."""
    if not rows:
        return []
    related = [name for name in ("learner", "entries") if hasattr(type(rows[0]), name)]
    if isinstance(rows[0], models.ConceptState | models.Attempt):
        related.append("concept")
    prefetch_related_objects(rows, *related)
    for row in rows if "entries" in related else []:
        entries = sorted(row.entries.all(), key=lambda entry: entry.pk)
        row.lists = {name: [entry for entry in entries if entry.list == name] for name in LISTS}
    return [cached_serializer(SERIALIZERS[type(row)]).to_representation(row) for row in rows]
