from django.db import models
from django.utils import timezone

from memory_site.lib import limits
from memory_site.lib.constraints import one_of
from memory_site.lib.fields import ExactJSONField
from projects.models.project import Project


class NodeStatus(models.TextChoices):
    PENDING = "pending"
    RUNNING = "running"
    COMPLETED = "completed"
    FAILED = "failed"


class WorkflowNode(models.Model):
    tallied_by = ("workflow",)

    project = models.ForeignKey(Project, models.CASCADE, related_name="workflow_nodes")
    workflow = models.CharField(max_length=limits.MAX_NAME_LENGTH)
    node = models.CharField(max_length=limits.MAX_NAME_LENGTH)
    type = models.CharField(max_length=limits.MAX_NAME_LENGTH, blank=True)
    status = models.CharField(max_length=10, choices=NodeStatus, default=NodeStatus.PENDING)
    dependencies = models.JSONField(default=list, blank=True)
    updated_at = models.DateTimeField(default=timezone.now)
    code = models.TextField(blank=True)
    result = ExactJSONField(null=True, blank=True)
    result_bytes = models.BinaryField(null=True)  # opaque: the site never decodes it

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["project", "workflow", "node"], name="workflow_node_name"),
            one_of("status", NodeStatus),
        ]

    def __str__(self) -> str:
        return f"workflow node {self.pk}"
