"""What a tutor records about a learner."""

import numpy as np
from django.db import models
from django.utils import timezone

from learners.models import fields
from learners.models.learner import Record
from memory_site.lib.constraints import one_of, within
from memory_site.lib.fields import ExactJSONField
from memory_site.lib.search.keywords import Scores
from projects.models import Searchable

EPISODE_TYPES = [
    "breakthrough",
    "struggle",
    "insight",
    "question",
    "connection",
    "misconception",
    "emotional",
    "metacognitive",
]
ENGAGEMENT_LEVELS = ["struggling", "engaged", "flowing", "disengaged"]
THREAD_STATUSES = ["active", "resolved", "dormant"]
CONNECTION_SOURCES = ["student", "tutor_suggested", "discovered_together"]
PACES = ["slow", "moderate", "fast"]
MILESTONE_TYPES = [
    "first_breakthrough",
    "concept_mastered",
    "connection_made",
    "independence_achieved",
    "teaching_moment",
    "streak",
    "deep_engagement",
    "recovery",
]
MONTH = 30 * 86_400


def faded(importance: float | Scores, age: float | Scores) -> Scores:
    """Fade importance by a tenth a month after its first month, down to 0.1. It takes numbers or arrays."""
    return np.maximum(importance * 0.9 ** np.maximum(age / MONTH - 1, 0), np.minimum(importance, 0.1))


class Episode(Record, Searchable):
    type = fields.choice(EPISODE_TYPES)
    content = models.TextField()
    context = models.TextField(blank=True)
    concepts = fields.texts()
    session_id = fields.name(blank=True)
    importance = fields.score()
    retrieval_count = fields.count()
    timestamp = fields.moment()

    class Meta:
        indexes = [
            models.Index(fields=["learner", "version"], name="episode_changes"),
            models.Index(fields=["learner", "timestamp"], name="episode_by_time"),
        ]
        constraints = [one_of("type", EPISODE_TYPES), within("importance", 0, 1)]

    def text_to_embed(self) -> str:
        return f"{self.content}\n{self.context}".strip()

    @property
    def current_importance(self) -> float:
        return round(float(faded(self.importance, (timezone.now() - self.timestamp).total_seconds())), 4)


class Session(Record):
    session_id = fields.name()
    narrative_summary = models.TextField(blank=True)
    timestamp = fields.moment()
    duration = fields.count(help_text="In minutes.")
    topics = fields.texts()
    concepts_touched = fields.texts()
    key_insights = fields.texts()
    unresolved_questions = fields.texts()
    scaffolding_level_avg = fields.score(2, high=10)
    engagement_level = fields.choice(ENGAGEMENT_LEVELS, default="engaged")
    emotional_arc = models.TextField(blank=True)
    message_count = fields.count()
    tokens_used = fields.count()
    agent_calls = ExactJSONField(default=list, blank=True)

    class Meta:
        indexes = [models.Index(fields=["learner", "timestamp"], name="session_by_time")]
        constraints = [
            models.UniqueConstraint(fields=["learner", "session_id"], name="session_once"),
            one_of("engagement_level", ENGAGEMENT_LEVELS),
            within("scaffolding_level_avg", 0, 10),
        ]


class Thread(Record):
    """A question that is still open, or was."""

    topic = models.TextField()
    question = models.TextField()
    status = fields.choice(THREAD_STATUSES, default="active")
    origin_session = fields.name(blank=True)
    related_concepts = fields.texts()
    student_interest = fields.score()
    pedagogical_importance = fields.score()
    last_touched = fields.moment()
    updated_at = fields.moment()

    class Meta:
        indexes = [models.Index(fields=["learner", "status", "last_touched"], name="thread_by_status")]
        constraints = [
            one_of("status", THREAD_STATUSES),
            within("student_interest", 0, 1),
            within("pedagogical_importance", 0, 1),
        ]


class Definition(Record):
    """A term in the learner's own words."""

    term = fields.name()
    definition = models.TextField()
    confidence = fields.score()
    updated_at = fields.moment()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["learner", "term"], name="definition_once"),
            within("confidence", 0, 1),
        ]


class Connection(Record):
    concept_a = fields.name()
    concept_b = fields.name()
    relationship = models.TextField()
    source = fields.choice(CONNECTION_SOURCES, default="student")
    strength = fields.score()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["learner", "concept_a", "concept_b"], name="connection_once"),
            one_of("source", CONNECTION_SOURCES),
            within("strength", 0, 1),
        ]


class Preferences(Record):
    """Each is empty until someone states it."""

    prefers_examples_first = models.BooleanField(null=True, blank=True)
    prefers_socratic_mode = models.BooleanField(null=True, blank=True)
    responds_to_encouragement = models.BooleanField(null=True, blank=True)
    needs_normalization = models.BooleanField(null=True, blank=True)
    tolerance_for_challenge = fields.score(None)
    preferred_pace = fields.choice(PACES, blank=True)
    best_time_of_day = fields.name(blank=True)
    typical_session_length = models.PositiveIntegerField(null=True, blank=True, help_text="In minutes.")
    effective_strategies = fields.texts()
    preferred_architecture = fields.name(blank=True)
    updated_at = fields.moment()

    class Meta:
        verbose_name_plural = "preferences"
        constraints = [
            models.UniqueConstraint(fields=["learner"], name="preferences_once"),
            one_of("preferred_pace", ["", *PACES]),
            within("tolerance_for_challenge", 0, 1),
        ]

    @property
    def statements(self) -> list[str]:
        either = [
            (self.prefers_examples_first, "Prefers examples before the idea", "Prefers the idea before examples"),
            (self.prefers_socratic_mode, "Likes to be led by questions", "Prefers to be told directly"),
            (self.responds_to_encouragement, "Responds to encouragement", "Needs little encouragement"),
            (self.needs_normalization, "Is helped by hearing that difficulty is normal", "Is at ease with difficulty"),
        ]
        valued = {
            "Tolerance for challenge: {} of 1": self.tolerance_for_challenge,
            "Pace: {}": self.preferred_pace,
            "Best time of day: {}": self.best_time_of_day,
            "Usual session: {} minutes": self.typical_session_length,
            "What works: {}": ", ".join(self.effective_strategies),
        }
        stated = [yes if value else no for value, yes, no in either if value is not None]
        return stated + [phrase.format(value) for phrase, value in valued.items() if value not in (None, "")]


class Milestone(Record):
    type = fields.choice(MILESTONE_TYPES)
    title = models.TextField()
    description = models.TextField(blank=True)
    concept = fields.name(blank=True)
    course_id = fields.name(blank=True)
    achieved_at = fields.moment()
    acknowledged = models.BooleanField(default=False)
    automatic = models.BooleanField(default=False, editable=False)

    class Meta:
        constraints = [one_of("type", MILESTONE_TYPES)]


class Cost(Record):
    """One call that an agent made for the learner."""

    agent_role = fields.name()
    architecture = fields.name()
    model = fields.name(blank=True)
    session_id = fields.name(blank=True)
    input_tokens = fields.count()
    output_tokens = fields.count()
    latency_ms = fields.count()
    timestamp = fields.moment()

    class Meta:
        indexes = [models.Index(fields=["learner", "timestamp"], name="cost_by_time")]
