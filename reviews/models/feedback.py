from django.db import models

from projects.models import Project
from reviews.models.chunks import Chunk
from reviews.models.decisions import ACTION
from reviews.models.events import Event

FEEDBACK_ACTIONS = {*ACTION.values(), "chunk.commented", "chunk.undone"}


class Feedback(models.Model):
    """An event that an agent should hear of. With these, it can poll without reading past everyone else's."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="+", db_index=False)
    submitter = models.CharField(max_length=200)
    seq = models.BigIntegerField()  # of the event
    event = models.ForeignKey(Event, models.DO_NOTHING, db_constraint=False, db_index=False)  # it outlives its chunk
    chunk = models.ForeignKey(Chunk, models.CASCADE, related_name="+")

    class Meta:
        verbose_name_plural = "feedback"
        constraints = [models.UniqueConstraint(fields=["project", "submitter", "seq"], name="feedback_once")]

    def __str__(self) -> str:
        return f"event {self.seq} for {self.submitter}"
