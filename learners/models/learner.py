from django.db import models

from learners.models import fields
from projects.models import Project


class Learner(models.Model):
    tallied_by = ()

    project = models.ForeignKey(Project, models.CASCADE, related_name="learners", db_index=False)
    key = fields.name()  # the caller's own id for the person
    name = fields.name(blank=True)
    last_session = fields.name(blank=True)
    last_active = models.DateTimeField(null=True, editable=False)
    created_at = fields.moment()

    ability = models.JSONField(default=dict, editable=False)  # their part of the answer model
    streaks = models.JSONField(default=dict, editable=False)
    awarded = models.JSONField(default=list, editable=False)  # so that a deleted milestone stays deleted

    class Meta:
        indexes = [models.Index(fields=["project", "id"], name="learner_in_order")]
        constraints = [models.UniqueConstraint(fields=["project", "key"], name="learner_key")]

    def __str__(self) -> str:
        return f"learner {self.pk}"

    @property
    def display_name(self) -> str:
        return self.name or self.key

    @property
    def group_names(self) -> list[str]:
        return sorted(membership.name for membership in self.memberships.all())


class GroupMembership(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="+", db_index=False)
    learner = models.ForeignKey(Learner, models.CASCADE, related_name="memberships")
    name = fields.name()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "name", "learner"], name="group_membership_once")]

    def __str__(self) -> str:
        return f"group membership {self.pk}"


class Record(models.Model):
    """Something known about one learner."""

    tallied_by: tuple[str, ...] = ()

    project = models.ForeignKey(Project, models.CASCADE, related_name="+")
    learner = models.ForeignKey(Learner, models.CASCADE)
    corrected = models.BooleanField(default=False, editable=False, help_text="Whether a person has changed it.")
    created_at = fields.moment()

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return f"{self._meta.verbose_name} {self.pk}"  # no text: the admin's history would outlive erasure

    def latest_entries(self) -> list[models.Model]:
        """Return the last five entries in the record's lists, if its kind has any."""
        entries = self.entries.all() if hasattr(self, "entries") else []
        return sorted(entries, key=lambda entry: entry.pk)[-5:]
