from django.db import models

from projects.models.project import Project


class Tally(models.Model):
    """How many of a project's rows are in one part of a table. Triggers keep it; see `projects.tallies`."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="tallies", db_index=False)
    source = models.TextField()  # the table
    part = models.TextField()
    subpart = models.TextField()
    count = models.BigIntegerField()

    class Meta:
        verbose_name_plural = "tallies"
        constraints = [models.UniqueConstraint(fields=["project", "source", "part", "subpart"], name="tally_once")]

    def __str__(self) -> str:
        return f"tally {self.pk}"
