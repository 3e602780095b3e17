from datetime import UTC, datetime, timedelta

from django.db import models
from django.utils import timezone

from learners.models import fields
from learners.models.learner import Record
from memory_site.lib.constraints import one_of, within
from projects.models import Project

MAX_WAIT_DAYS = 36_500


class Level(models.TextChoices):
    UNENCOUNTERED = "unencountered"
    EXPOSED = "exposed"
    DEVELOPING = "developing"
    PROFICIENT = "proficient"
    MASTERED = "mastered"


def level_shown_by(mastery: float, attempts: int, outcomes: str) -> str:
    """Return the level that the answers show. A high estimate counts only with enough answers behind it."""
    if mastery >= 0.85 and attempts >= 5 and outcomes.endswith("111"):
        return Level.MASTERED
    if mastery >= 0.7 and attempts >= 3:
        return Level.PROFICIENT
    return Level.DEVELOPING if mastery >= 0.45 else Level.EXPOSED


class Concept(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="concepts", db_index=False)
    key = fields.name()
    label = fields.name(blank=True)
    merged_into = models.ForeignKey("self", models.CASCADE, null=True, editable=False, related_name="aliases")
    ease = models.JSONField(default=dict, editable=False)  # its part of the answer model

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "key"], name="concept_key")]

    def __str__(self) -> str:
        return f"concept {self.pk}"

    @property
    def display_name(self) -> str:
        return self.label or self.key


class ConceptState(Record):
    """What is said, and what the answers show, of one learner and one concept."""

    tallied_by = ("concept_id",)

    concept = models.ForeignKey(Concept, models.CASCADE, related_name="states")
    label = fields.name(blank=True)
    tutor_level = fields.choice(Level.values, blank=True)
    tutor = fields.name(blank=True, editable=False)
    teacher_level = fields.choice(Level.values, blank=True, editable=False)
    teacher = fields.name(blank=True, editable=False)
    confidence = fields.score(None, help_text="How sure the learner is.")
    calibration = fields.score(None, help_text="How well that confidence fits, as stated.")
    decay_rate = fields.score(0.1, help_text="Without attempts, it is due 1 / decay_rate days after it was studied.")
    last_engaged = models.DateTimeField(null=True, blank=True)
    engagement_count = fields.count()
    updated_at = fields.moment()

    mastery = fields.score(None, editable=False, help_text="The chance of a right answer just after the last one.")
    due_at = models.DateTimeField(null=True, editable=False)
    trace = models.JSONField(default=dict, editable=False)

    class Meta:
        indexes = [models.Index(fields=["learner", "due_at"], name="concept_state_due")]
        constraints = [
            models.UniqueConstraint(fields=["learner", "concept"], name="concept_state_once"),
            *(one_of(field, ["", *Level.values]) for field in ["tutor_level", "teacher_level"]),
            *(within(field, 0, 1) for field in ["confidence", "calibration", "decay_rate", "mastery"]),
        ]

    @property
    def display_name(self) -> str:
        return self.label or self.concept.display_name

    @property
    def attempts(self) -> int:
        return self.trace.get("count", 0)

    @property
    def level(self) -> str:
        """Return the stated level. A teacher's word stands over the tutor's."""
        return self.teacher_level or self.tutor_level

    @property
    def stated_by(self) -> str:
        return self.teacher if self.teacher_level else self.tutor if self.tutor_level else ""

    @property
    def estimated_level(self) -> str:
        return "" if self.mastery is None else level_shown_by(self.mastery, self.attempts, self.trace["outcomes"])

    @property
    def estimated_calibration(self) -> float | None:
        return None if self.mastery is None or self.confidence is None else 1 - abs(self.confidence - self.mastery)

    @property
    def standing(self) -> str:
        """Return the level to act on: a teacher's, else the estimate, else the tutor's."""
        return self.teacher_level or self.estimated_level or self.tutor_level or Level.EXPOSED

    @property
    def is_due(self) -> bool:
        return self.due_at is not None and self.due_at <= timezone.now()

    def schedule(self) -> None:
        self.due_at = None
        if self.attempts:
            self.due_at = datetime.fromtimestamp(self.trace["due"], UTC)
        elif self.last_engaged and self.decay_rate and self.standing != Level.UNENCOUNTERED:
            self.due_at = self.last_engaged + timedelta(days=min(1 / self.decay_rate, MAX_WAIT_DAYS))
