from django.db import models

from projects.models import Memory
from reviews.models.revisions import Revision


class KeptMemory(models.Model):
    """A reviewer kept this snippet or fix from that revision, so it goes when the revision is erased or withdrawn."""

    revision = models.ForeignKey(Revision, models.CASCADE, related_name="kept", db_index=False)
    memory = models.ForeignKey(Memory, models.CASCADE, related_name="kept_from")

    class Meta:
        verbose_name_plural = "kept memories"
        constraints = [models.UniqueConstraint(fields=["revision", "memory"], name="kept_once")]

    def __str__(self) -> str:
        return f"kept memory {self.memory_id}"
