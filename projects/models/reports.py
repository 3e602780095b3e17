from django.db import models
from django.utils import timezone

from projects.models.memory import Memory


class Report(models.Model):
    """Someone used a snippet or a fix, and says whether it worked."""

    memory = models.ForeignKey(Memory, models.CASCADE, related_name="reports")
    reporter = models.CharField(max_length=200)
    worked = models.BooleanField()
    comment = models.TextField(blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"report {self.pk}"
