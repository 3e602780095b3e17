import json
import uuid

from django.db import models
from django.utils import timezone
from django.utils.functional import cached_property

from memory_site.lib.fields import ExactJSONField
from projects.models.content import IDENTITY, Content
from projects.models.memory import with_added_fields
from reviews.models.chunks import Chunk

OUTPUT_FIELDS = ["prompt", "response", "final_code"]


class Revision(models.Model):
    """Everything that a decision vouches for. The database refuses to change it."""

    # Known before the insert, so a batch of chunks can point at their revisions in one pass.
    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    chunk = models.ForeignKey(Chunk, models.CASCADE, related_name="revisions", db_index=False)
    number = models.IntegerField()
    author = models.CharField(max_length=200)
    is_edit = models.BooleanField(default=False)  # made by a reviewer while approving
    created_at = models.DateTimeField(default=timezone.now)
    digest = models.CharField(max_length=64)  # of the salt and the text
    salt = models.CharField(max_length=32)
    fingerprint = models.CharField(max_length=64, blank=True)  # finds a memory proposed again
    text = models.TextField()  # the content as canonical JSON
    folded = models.TextField()  # its words without case or accents, for the queue's search

    class Meta:
        indexes = [
            models.Index(fields=["fingerprint"], name="revision_fingerprint"),
            models.Index(fields=["digest"], name="revision_digest"),
        ]
        constraints = [models.UniqueConstraint(fields=["chunk", "number"], name="revision_number")]

    def __str__(self) -> str:
        return f"revision {self.number} of chunk {self.chunk_id}"

    @cached_property
    def content(self) -> Content:
        stored = json.loads(self.text)
        # The stored fields tell the kind, which spares loading the chunk.
        for kind, names in IDENTITY.items():
            if all(name in stored for name in names):
                return with_added_fields(kind, stored)
        return dict.fromkeys(OUTPUT_FIELDS, "") | stored


class Run(models.Model):
    """How a revision was generated and what running it gave. Changing it does not reopen a review."""

    revision = models.OneToOneField(Revision, models.CASCADE, primary_key=True, related_name="run")
    execution_status = models.CharField(max_length=40, blank=True)
    reporter = models.CharField(max_length=200, blank=True)  # of the execution result
    error = models.TextField(blank=True)
    output = models.TextField(blank=True)
    artifact = ExactJSONField(null=True, blank=True)

    def __str__(self) -> str:
        return f"run of {self.revision}"


class Submission(models.Model):
    """An agent sent this revision's text, and so may read it back before it is approved."""

    chunk = models.ForeignKey(Chunk, models.CASCADE, related_name="submissions", db_index=False)
    submitter = models.CharField(max_length=200)
    number = models.IntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["chunk", "submitter", "number"], name="submission_once")]

    def __str__(self) -> str:
        return f"{self.submitter} sent revision {self.number} of chunk {self.chunk_id}"
