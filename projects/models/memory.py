"""Notes, snippets and fixes: one table, as they share the review gate and the search index."""

import uuid
from datetime import datetime
from typing import Any, ClassVar

from django.db import models
from django.db.models import Q
from django.utils import timezone

from memory_site.lib.constraints import one_of
from projects.models.content import CONTENT, Content, Kind, as_content, as_text, summary_of
from projects.models.project import Project, ReviewPolicy
from projects.models.searchable import Searchable


class Category(models.TextChoices):
    PATTERN = "pattern"
    PREFERENCE = "preference"
    SOLUTION = "solution"
    CONVENTION = "convention"


class MemoryStatus(models.TextChoices):
    PENDING = "pending"
    APPROVED = "approved"
    CHANGES_REQUESTED = "changes_requested"
    REJECTED = "rejected"
    REVOKED = "revoked"
    SUPERSEDED = "superseded"


EXPIRED = "expired"  # never stored: it follows from the clock
STATES = [*MemoryStatus.values, EXPIRED]

_PARSERS: dict[str, Any] = {"expires_at": datetime.fromisoformat, "supersedes": uuid.UUID}


def track_record(worked: int, failed: int) -> float:
    """From -1 to 1, and near 0 until there are a few reports."""
    return (worked - failed) / (worked + failed + 2)


def served_statuses(project: Project) -> list[str]:
    unreviewed = [MemoryStatus.PENDING] if project.review_policy == ReviewPolicy.OPTIONAL else []
    return [MemoryStatus.APPROVED, *unreviewed]


def _expired() -> Q:
    return Q(expires_at__lte=timezone.now())


class MemoryQuerySet(models.QuerySet["Memory"]):
    def served(self, project: Project) -> "MemoryQuerySet":
        """The trust filter: what agents may be given as knowledge."""
        trusted = Q(project=project, status__in=served_statuses(project))
        if project.shared_id:
            trusted |= Q(project=project.shared_id, status=MemoryStatus.APPROVED)
        return self.filter(trusted, ~_expired())

    def in_state(self, state: str) -> "MemoryQuerySet":
        if state == EXPIRED:
            return self.filter(_expired(), status=MemoryStatus.APPROVED)
        return self.filter(~_expired() if state == MemoryStatus.APPROVED else Q(), status=state)


class KindManager(models.Manager["Memory"]):
    def get_queryset(self) -> MemoryQuerySet:
        return MemoryQuerySet(self.model, using=self._db).filter(kind=self.model.KIND)


class Memory(Searchable):
    """Holds the approved revision's content, or the latest one's while none is approved."""

    KIND: ClassVar[str]
    tallied_by = ("kind", "status")

    uid = models.UUIDField(default=uuid.uuid4, editable=False)
    kind = models.CharField(max_length=10, choices=Kind, editable=False)
    status = models.CharField(max_length=20, choices=MemoryStatus, default=MemoryStatus.PENDING, editable=False)

    text = models.TextField(blank=True)
    category = models.CharField(max_length=12, choices=Category, default=Category.PATTERN)
    pinned = models.BooleanField(default=False)
    description = models.TextField(blank=True)
    language = models.CharField(max_length=40, blank=True)
    code = models.TextField(blank=True)
    tags = models.JSONField(default=list, blank=True)
    context = models.TextField(blank=True)
    error = models.TextField(blank=True)
    original_code = models.TextField(blank=True)
    fixed_code = models.TextField(blank=True)
    expires_at = models.DateTimeField(null=True, blank=True)

    # Links are uids, not row ids, because digests cover them and must survive a restore.
    supersedes = models.UUIDField(null=True, editable=False)
    superseded_by = models.UUIDField(null=True, editable=False)

    # Reports on the text that it holds now.
    worked = models.IntegerField(default=0, editable=False)
    failed = models.IntegerField(default=0, editable=False)
    failures_in_a_row = models.IntegerField(default=0, editable=False)

    proposed_by = models.CharField(max_length=200, editable=False)
    approved_by = models.CharField(max_length=200, blank=True, editable=False)
    approved_at = models.DateTimeField(null=True, editable=False)
    created_at = models.DateTimeField(default=timezone.now, editable=False)
    updated_at = models.DateTimeField(default=timezone.now, editable=False)

    objects = MemoryQuerySet.as_manager()

    class Meta:
        verbose_name_plural = "memories"
        indexes = [
            models.Index(fields=["project", "version"], name="memory_changes"),
            models.Index(fields=["project", "kind", "status", "id"], name="memory_by_status"),
            models.Index(fields=["project", "id"], name="memory_in_order"),
            models.Index(fields=["project", "kind", "id"], name="memory_by_kind"),
            models.Index(fields=["kind", "id"], name="memory_in_admin"),
            models.Index(
                fields=["project", "supersedes"], condition=Q(supersedes__isnull=False), name="memory_replacing"
            ),
            models.Index(fields=["project", "kind", "id"], condition=Q(pinned=True), name="memory_pinned"),
            models.Index(
                fields=["project", "expires_at"], condition=Q(expires_at__isnull=False), name="memory_expiring"
            ),
        ]
        constraints = [
            models.UniqueConstraint(fields=["project", "uid"], name="memory_uid"),
            one_of("kind", Kind),
            one_of("status", MemoryStatus),
            one_of("category", Category),
        ]

    def __str__(self) -> str:
        return f"{self.kind} {self.pk}"  # no text: the admin's history would keep it after erasure

    @property
    def content(self) -> Content:
        return as_content({name: getattr(self, name) for name in CONTENT[self.kind]})

    def take(self, content: Content) -> None:
        for name, value in content.items():
            setattr(self, name, _PARSERS[name](value) if value and name in _PARSERS else value)

    @property
    def has_expired(self) -> bool:
        return self.expires_at is not None and self.expires_at <= timezone.now()

    def is_served_in(self, project: Project) -> bool:
        """`MemoryQuerySet.served` for one row."""
        trusted: dict[Any, list[str]] = {
            project.shared_id: [MemoryStatus.APPROVED],
            project.pk: served_statuses(project),
        }
        return self.status in trusted.get(self.project_id, []) and not self.has_expired

    @property
    def state(self) -> str:
        return EXPIRED if self.has_expired and self.status == MemoryStatus.APPROVED else self.status

    @property
    def reviewed(self) -> bool:
        return self.status in (MemoryStatus.APPROVED, MemoryStatus.SUPERSEDED)

    @property
    def full_text(self) -> str:
        return as_text(self.kind, vars(self))

    @property
    def summary(self) -> str:
        return summary_of(self.kind, vars(self))

    def latest_reports(self) -> Any:
        return self.reports.order_by("-id")[:5]

    def text_to_embed(self) -> str:
        return self.full_text


def with_added_fields(kind: str, content: Content) -> Content:
    """Return stored content with the default of each field that its kind has gained since."""
    added: list[Any] = [Memory._meta.get_field(name) for name in CONTENT[kind] if name not in content]
    return content | as_content({field.name: field.get_default() for field in added})


class Note(Memory):
    KIND = Kind.NOTE
    objects = KindManager()  # type: ignore[assignment, misc]

    class Meta:
        proxy = True


class Snippet(Memory):
    KIND = Kind.SNIPPET
    objects = KindManager()  # type: ignore[assignment, misc]

    class Meta:
        proxy = True


class Fix(Memory):
    KIND = Kind.FIX
    objects = KindManager()  # type: ignore[assignment, misc]

    class Meta:
        proxy = True
        verbose_name_plural = "fixes"
