from django.contrib.auth.models import User
from django.db import models
from django.utils import timezone

from memory_site.lib.constraints import one_of
from projects.models.project import Project


class Role(models.TextChoices):
    VIEWER = "viewer"
    REVIEWER = "reviewer"
    OWNER = "owner"


class Member(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="members")
    user = models.ForeignKey(User, models.CASCADE, related_name="memberships")
    role = models.CharField(max_length=10, choices=Role, default=Role.REVIEWER)
    groups = models.JSONField(default=list, blank=True, help_text="If any, the only groups of learners they see.")
    created_at = models.DateTimeField(default=timezone.now, editable=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "user"], name="member_once"), one_of("role", Role)]

    def __str__(self) -> str:
        return f"{self.user} in {self.project}"


class Key(models.Model):
    """An API key of an agent, or of a member whom it acts as. Only its hash is kept."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="keys")
    member = models.ForeignKey(Member, models.CASCADE, null=True, blank=True, related_name="keys")
    agent = models.CharField(max_length=100, blank=True)
    learner = models.CharField(max_length=200, blank=True, help_text="If set, all that an agent's key can reach.")
    prefix = models.CharField(max_length=16, editable=False)
    made_by = models.CharField(max_length=200, blank=True, editable=False)
    digest = models.CharField(max_length=64, unique=True, editable=False)
    created_at = models.DateTimeField(default=timezone.now, editable=False)
    expires_at = models.DateTimeField(null=True, blank=True)
    revoked_at = models.DateTimeField(null=True, editable=False)

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=models.Q(member=None) ^ models.Q(agent=""),
                name="key_has_one_holder",
                violation_error_message="A key belongs to a member or to an agent.",
            )
        ]

    def __str__(self) -> str:
        return f"{self.prefix}…"

    @property
    def holder(self) -> str:
        return self.member.user.username if self.member else self.agent

    @property
    def status(self) -> str:
        if self.revoked_at:
            return "revoked"
        return "expired" if self.expires_at and self.expires_at <= timezone.now() else "active"
