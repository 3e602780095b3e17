"""Answers, and the parts of the answer model that belong to no one learner."""

from django.db import models

from learners.models import fields
from learners.models.concepts import Concept
from learners.models.learner import Learner, Record
from memory_site.lib.constraints import within
from projects.models import Project


class Attempt(Record):
    learner = models.ForeignKey(Learner, models.CASCADE, db_index=False)
    concept = models.ForeignKey(Concept, models.CASCADE, related_name="attempts")
    item = fields.name(blank=True)
    correct = models.BooleanField()
    rating = models.PositiveSmallIntegerField(null=True, blank=True)
    confidence = fields.score(None)
    at = fields.moment()
    key = fields.name(blank=True)
    predicted = fields.score(editable=False)

    class Meta:
        indexes = [
            models.Index(fields=["learner", "concept", "at"], name="attempt_by_concept"),
            models.Index(fields=["learner", "at"], name="attempt_by_time"),
        ]
        constraints = [
            models.UniqueConstraint(fields=["learner", "key"], condition=~models.Q(key=""), name="attempt_key"),
            within("rating", 1, 4),
            within("confidence", 0, 1),
            within("predicted", 0, 1),
        ]

    @property
    def concept_name(self) -> str:
        return self.concept.display_name

    @property
    def outcome(self) -> str:
        return "right" if self.correct else "wrong"


class Item(models.Model):
    """One question or exercise."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="+")
    concept = models.ForeignKey(Concept, models.CASCADE, related_name="items", db_index=False)
    name = fields.name()
    ease = models.JSONField(default=dict)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["concept", "name"], name="item_name")]

    def __str__(self) -> str:
        return f"item {self.pk}"


class AnswerModel(models.Model):
    project = models.OneToOneField(Project, models.CASCADE, related_name="+")
    weights = models.JSONField()

    def __str__(self) -> str:
        return f"answer model {self.pk}"
