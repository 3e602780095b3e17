"""What has been done already, so that it is not done twice."""

from django.db import models
from django.utils import timezone

from projects.models.project import Project


class Receipt(models.Model):
    """The answer to a write that carried an Idempotency-Key."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="receipts", db_index=False)
    key = models.CharField(max_length=64)  # a digest of the caller and their key
    request = models.CharField(max_length=64)
    status = models.PositiveSmallIntegerField()
    created_at = models.DateTimeField(default=timezone.now)
    answer = models.TextField(null=True)  # dropped when anything that it could quote is erased

    class Meta:
        indexes = [models.Index(fields=["project", "created_at"], name="receipt_by_age")]
        constraints = [models.UniqueConstraint(fields=["project", "key"], name="receipt_key")]

    def __str__(self) -> str:
        return f"receipt {self.pk}"


class ImportedRow(models.Model):
    """A row of another store: digests of its identity and content, and what it became."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="imported_rows", db_index=False)
    key = models.CharField(max_length=64)
    digest = models.CharField(max_length=64)
    table = models.CharField(max_length=40, blank=True)
    target = models.BigIntegerField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "key"], name="imported_row_key")]

    def __str__(self) -> str:
        return f"imported row {self.pk}"
