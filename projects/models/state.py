from django.db import models
from django.utils import timezone

from memory_site.lib import limits
from memory_site.lib.fields import ExactJSONField
from projects.models.project import Project


class ClientState(models.Model):
    """A value that a key's holder keeps between runs."""

    tallied_by = ()

    project = models.ForeignKey(Project, models.CASCADE, related_name="state", db_index=False)
    holder = models.CharField(max_length=200)
    key = models.CharField(max_length=limits.MAX_NAME_LENGTH)
    value = ExactJSONField(null=True, blank=True)
    updated_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "holder", "key"], name="client_state_key")]

    def __str__(self) -> str:
        return f"client state {self.pk}"
