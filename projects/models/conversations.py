"""History: what was said and what was built. It is neither reviewed nor served as knowledge."""

from django.db import models
from django.db.models import F, Q
from django.utils import timezone

from memory_site.lib import limits
from projects.models.project import Project
from projects.models.searchable import Searchable


class Conversation(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="conversations", db_index=False)
    name = models.CharField(max_length=limits.NAME)
    learner = models.CharField(max_length=limits.NAME, blank=True)  # whom it belongs to, by their own id
    message_count = models.IntegerField(default=0)
    version = models.BigIntegerField(default=0)  # the project's at the last message
    created_at = models.DateTimeField(default=timezone.now)
    updated_at = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [models.Index(fields=["project", "learner", "version"], name="conversation_by_activity")]
        constraints = [models.UniqueConstraint(fields=["project", "name", "learner"], name="conversation_name")]

    def __str__(self) -> str:
        return f"conversation {self.pk}"


class Message(Searchable):
    kind = "message"
    reviewed = False

    conversation = models.ForeignKey(Conversation, models.CASCADE, related_name="messages", db_index=False)
    role = models.CharField(max_length=40)
    speaker = models.CharField(max_length=limits.NAME, blank=True)
    content = models.TextField(blank=True)
    metadata = models.JSONField(null=True, blank=True)
    build_result = models.JSONField(null=True, blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [
            models.Index(fields=["project", "version"], name="message_changes"),
            models.Index(fields=["project", "id"], name="message_in_order"),
            models.Index(fields=["conversation", "created_at", "id"], name="message_by_time"),
        ]

    def __str__(self) -> str:
        return f"message {self.pk}"

    @property
    def full_text(self) -> str:
        return self.content

    def text_to_embed(self) -> str:
        return self.content

    @property
    def build_summary(self) -> str:
        """The build result in a line. Clients send any JSON, usually a status, files and errors."""
        result = self.build_result if isinstance(self.build_result, dict) else {"status": self.build_result}
        parts = [f"Build: {result.get('status') or 'unknown'}"]
        for label, names in [("files", ["files_created", "files"]), ("errors", ["errors", "error"])]:
            if value := next(filter(None, map(result.get, names)), None):
                items = value if isinstance(value, list) else [value]
                more = f" and {len(items) - 5} more" if len(items) > 5 else ""
                parts.append(f"{label}: {', '.join(str(item)[:200] for item in items[:5])}{more}")
        return "" if self.build_result is None else "; ".join(parts)


class Build(models.Model):
    OUTCOMES = ["passed", "failed", "incomplete"]

    project = models.ForeignKey(Project, models.CASCADE, related_name="builds")
    model = models.CharField(max_length=limits.NAME)
    tasks = models.PositiveIntegerField()
    passed = models.PositiveIntegerField()
    failed = models.PositiveIntegerField(default=0)
    stack = models.CharField(max_length=limits.NAME, blank=True)
    duration = models.FloatField(null=True, blank=True, help_text="In seconds.")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.CheckConstraint(condition=Q(tasks__gte=F("passed") + F("failed")), name="build_adds_up")]

    def __str__(self) -> str:
        return f"build {self.pk}"

    @property
    def outcome(self) -> str:
        return "failed" if self.failed else "passed" if 0 < self.tasks == self.passed else "incomplete"

    @property
    def summary(self) -> str:
        outcome = {"failed": f"{self.failed} failed", "passed": "all passed"}.get(self.outcome, self.outcome)
        parts = [f"Build with {self.model}: {self.passed}/{self.tasks} tasks ({outcome})"]
        parts += [f"stack: {self.stack}"] * bool(self.stack) + [f"took {self.duration or 0:.0f}s"] * bool(self.duration)
        return ", ".join(parts)
