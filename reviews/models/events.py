import json
from typing import Any

from django.db import models
from django.utils.functional import cached_property

from projects.models import Project


class Event(models.Model):
    """One link of a project's audit chain. `record` is what is hashed; the columns index it."""

    # A trigger deletes events once their project is gone, and refuses any other deletion.
    project = models.ForeignKey(Project, models.DO_NOTHING, related_name="events", db_index=False)
    seq = models.BigIntegerField()
    action = models.CharField(max_length=100)
    actor = models.CharField(max_length=200)
    subject = models.UUIDField(null=True)  # a chunk's uid, which outlives the chunk
    created_at = models.DateTimeField()
    record = models.TextField()
    hash = models.CharField(max_length=64)

    class Meta:
        indexes = [
            models.Index(fields=["project", "subject", "seq"], name="event_by_subject"),
            models.Index(fields=["project", "action", "seq"], name="event_by_action"),
            models.Index(fields=["project", "actor", "seq"], name="event_by_actor"),
            models.Index(fields=["project", "created_at"], name="event_by_time"),
        ]
        constraints = [models.UniqueConstraint(fields=["project", "seq"], name="event_seq")]

    def __str__(self) -> str:
        return f"event {self.seq}"

    @cached_property
    def facts(self) -> dict[str, Any]:
        return json.loads(self.record)

    @property
    def changes_label(self) -> bool:
        return self.action == "chunk.updated" and "label" in self.facts["data"]["fields"]

    @property
    def payload(self) -> Any:
        detail = getattr(self, "detail", None)
        return detail and json.loads(detail.text)


class EventDetail(models.Model):
    """Users' text that belongs to an event. The event holds only its digest, so it can be erased."""

    event = models.OneToOneField(Event, models.DO_NOTHING, primary_key=True, related_name="detail")
    chunk = models.ForeignKey("Chunk", models.CASCADE, related_name="+")
    salt = models.CharField(max_length=32)
    text = models.TextField()

    def __str__(self) -> str:
        return f"detail of event row {self.event_id}"
