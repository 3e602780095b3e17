import uuid
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.functional import cached_property

from memory_site.lib import limits
from memory_site.lib.constraints import one_of
from memory_site.lib.types import JSON
from projects.models import Kind, Memory, Project

if TYPE_CHECKING:
    from reviews.models.revisions import Revision

OUTPUT = "output"  # the kind of every chunk that is not a proposed memory
KINDS = [OUTPUT, *Kind.values]

# A chunk and its first revision point at each other and are deleted together. A constraint here
# would cost an index per pointer; `verify_audit` checks the pointers against the log instead.
POINTER: dict[str, Any] = {"related_name": "+", "db_constraint": False, "db_index": False, "editable": False}


class Status(models.TextChoices):
    PENDING = "pending"
    CHANGES_REQUESTED = "changes_requested"
    APPROVED = "approved"
    REJECTED = "rejected"
    REVOKED = "revoked"
    DRAFT = "draft"


_PENDING = Q(status="pending")
_HAS_APPROVAL = Q(approved__isnull=False)


class Uncertainty(models.TextChoices):
    LOW = "low"
    MEDIUM = "medium"
    HIGH = "high"


class ReviewMode(models.TextChoices):
    NONE = "none"
    INLINE = "inline"
    REQUIRED = "required"


class RuntimeMode(models.TextChoices):
    STATIC = "static"
    LIVE = "live"


class Chunk(models.Model):
    """One piece of AI output under review. Its status is that of its latest revision."""

    tallied_by = ("status", "pending_since")

    project = models.ForeignKey(Project, models.CASCADE, related_name="chunks", db_index=False)
    uid = models.UUIDField(default=uuid.uuid4, editable=False)
    kind = models.CharField(max_length=10, choices=[(kind, kind) for kind in KINDS], default=OUTPUT)
    memory = models.OneToOneField(Memory, models.CASCADE, null=True, editable=False)

    file_path = models.CharField(max_length=limits.MAX_PATH_LENGTH, blank=True)
    has_absolute_path = models.BooleanField(default=False, editable=False)
    key = models.CharField(max_length=limits.MAX_NAME_LENGTH, blank=True)
    label = models.CharField(max_length=limits.MAX_NAME_LENGTH, blank=True)
    title = models.CharField(max_length=limits.MAX_NAME_LENGTH, editable=False)  # the start of the latest revision
    agent = models.CharField(max_length=limits.MAX_NAME_LENGTH, blank=True)
    uncertainty = models.CharField(max_length=10, choices=Uncertainty, blank=True)
    session_id = models.CharField(max_length=limits.MAX_NAME_LENGTH, blank=True)
    review_mode = models.CharField(max_length=10, choices=ReviewMode, blank=True)
    runtime_mode = models.CharField(max_length=10, choices=RuntimeMode, blank=True)

    revision_count = models.IntegerField(default=0, editable=False)
    latest = models.ForeignKey("Revision", models.DO_NOTHING, **POINTER)
    submitted = models.ForeignKey("Revision", models.DO_NOTHING, **POINTER)  # the last that was not an edit
    approved = models.ForeignKey("Revision", models.DO_NOTHING, null=True, **POINTER)

    status = models.CharField(max_length=20, choices=Status, default=Status.PENDING, editable=False)
    comment = models.TextField(blank=True, editable=False)
    reviewed_by = models.CharField(max_length=200, blank=True, editable=False)
    reviewed_at = models.DateTimeField(null=True, editable=False)
    pending_since = models.DateField(null=True, editable=False)
    waited = models.FloatField(null=True, editable=False)  # seconds until its decision, unless its author made that
    endorsement_count = models.SmallIntegerField(default=0, editable=False)  # spares a query where there are none
    asked = models.IntegerField(default=0, editable=False)  # how often agents wanted it while it was pending
    risk = models.SmallIntegerField(default=0, editable=False)
    claimed_by = models.CharField(max_length=200, blank=True, editable=False)
    claimed_until = models.DateTimeField(null=True, editable=False)
    created_at = models.DateTimeField(default=timezone.now, editable=False)
    updated_at = models.DateTimeField(default=timezone.now, editable=False)

    class Meta:
        indexes = [
            models.Index(fields=["project", "status", "id"], name="chunk_queue"),
            models.Index(fields=["project", "status", "-asked", "id"], condition=_PENDING, name="chunk_by_demand"),
            models.Index(fields=["project", "status", "-risk", "id"], condition=_PENDING, name="chunk_by_risk"),
            models.Index(fields=["project", "id"], name="chunk_in_order"),
            models.Index(fields=["project", "agent", "status", "id"], name="chunk_by_agent"),
            models.Index(fields=["project", "kind", "status", "id"], name="chunk_by_kind"),
            models.Index(fields=["project", "file_path", "key"], name="chunk_by_file"),
            models.Index(fields=["project", "file_path"], condition=Q(has_absolute_path=True), name="chunk_elsewhere"),
            models.Index(fields=["project", "reviewed_at"], condition=Q(waited__isnull=False), name="chunk_decided"),
            models.Index(fields=["project", "updated_at"], condition=Q(revision_count__gt=1), name="chunk_revised"),
            models.Index(fields=["project", "id"], condition=_HAS_APPROVAL, name="chunk_with_approval"),
            models.Index(fields=["project", "status"], condition=_HAS_APPROVAL, name="chunk_approval_by_status"),
        ]
        constraints = [
            models.UniqueConstraint(fields=["project", "uid"], name="chunk_uid"),
            models.UniqueConstraint(
                fields=["project", "file_path", "key"], condition=Q(kind=OUTPUT), name="chunk_address"
            ),
            one_of("kind", KINDS),
            one_of("status", Status),
            one_of("uncertainty", ["", *Uncertainty]),
            one_of("review_mode", ["", *ReviewMode]),
            one_of("runtime_mode", ["", *RuntimeMode]),
        ]

    def __str__(self) -> str:
        return f"chunk {self.pk}"

    @property
    def held(self) -> "Revision":
        """Return the revision whose content its memory holds: the approved one, or else the latest."""
        return self.approved or self.latest

    @property
    def name(self) -> str:
        """Return what people call the chunk, whichever revision they mean."""
        return f"{self.kind} {self.memory_id}" if self.memory_id else self.label or self.key

    @property
    def state(self) -> dict[str, JSON]:
        """Return the state that each event records, and that verification compares with the last of them."""
        return {
            "status": str(self.status),
            "latest": self.latest.number,
            "approved": self.approved.number if self.approved else None,
            "superseded": bool(self.memory and self.memory.superseded_by),
            **({"endorsed_by": self.endorsed_by} if self.endorsed_by else {}),
        }

    @cached_property
    def endorsed_by(self) -> list[str]:
        """Return the people who have approved the latest revision, in turn, while the quorum is not met."""
        if not self.endorsement_count:
            return []
        return [each.reviewer for each in sorted(self.endorsements.all(), key=lambda each: each.pk)]

    @property
    def is_claimed(self) -> bool:
        return self.claimed_until is not None and self.claimed_until > timezone.now()


def prefetch_endorsements(chunks: Iterable[Chunk]) -> None:
    models.prefetch_related_objects([chunk for chunk in chunks if chunk.endorsement_count], "endorsements")
