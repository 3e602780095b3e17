"""What was said. It is neither reviewed nor served as knowledge."""

from django.db import models
from django.utils import timezone

from memory_site.lib import limits
from memory_site.lib.fields import ExactJSONField, NameListField
from projects.models.project import Project
from projects.models.searchable import Searchable

THE_LEARNER = "learner"  # stands for a key that is limited to the conversation's learner


class Conversation(models.Model):
    """Known by its name and its learner together. It never changes hands."""

    tallied_by = ()

    project = models.ForeignKey(Project, models.CASCADE, related_name="conversations", db_index=False)
    name = models.CharField(max_length=limits.MAX_NAME_LENGTH)
    learner = models.CharField(max_length=limits.MAX_NAME_LENGTH, blank=True)  # whom it belongs to, by their own id
    started_by = models.CharField(max_length=200, blank=True, editable=False)  # empty if that was not recorded
    joined_by = NameListField(default=list, blank=True, editable=False)  # who else wrote to it
    message_count = models.IntegerField(default=0)
    version = models.BigIntegerField(default=0)  # the project's at the last message
    created_at = models.DateTimeField(default=timezone.now)
    updated_at = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [models.Index(fields=["project", "learner", "version"], name="conversation_by_activity")]
        constraints = [models.UniqueConstraint(fields=["project", "name", "learner"], name="conversation_name")]

    def __str__(self) -> str:
        return f"conversation {self.pk}"

    def was_written_by(self, writer: str) -> bool:
        return writer == self.started_by or writer in self.joined_by


class Message(Searchable):
    kind = "message"
    reviewed = False
    tallied_by = ()

    conversation = models.ForeignKey(Conversation, models.CASCADE, related_name="messages", db_index=False)
    role = models.CharField(max_length=40)
    speaker = models.CharField(max_length=limits.MAX_NAME_LENGTH, blank=True)
    content = models.TextField(blank=True)
    metadata = ExactJSONField(null=True, blank=True)
    build_result = ExactJSONField(null=True, blank=True)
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
        """Return the build result in a line. Clients send any JSON, usually a status, files and errors."""
        result = self.build_result if isinstance(self.build_result, dict) else {"status": self.build_result}
        parts = [f"Build: {result.get('status') or 'unknown'}"]
        for label, names in [("files", ["files_created", "files"]), ("errors", ["errors", "error"])]:
            if value := next(filter(None, map(result.get, names)), None):
                items = value if isinstance(value, list) else [value]
                more = f" and {len(items) - 5} more" if len(items) > 5 else ""
                parts.append(f"{label}: {', '.join(str(item)[:200] for item in items[:5])}{more}")
        return "" if self.build_result is None else "; ".join(parts)
