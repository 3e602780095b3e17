"""Notes, snippets and fixes: one table, as they share the review gate and the search index."""

import uuid
from functools import reduce
from operator import or_
from typing import ClassVar, cast

from django.db import models
from django.db.models import Q
from django.utils import timezone

from memory_site.lib import limits
from memory_site.lib.constraints import one_of
from memory_site.lib.fields import CodeField, NameListField
from memory_site.lib.types import Values
from projects.models.content import Content, Kind, as_content, as_text, summary_of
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


def track_record(worked: int, failed: int) -> float:
    """Score the reports from -1 to 1, staying near 0 until there are a few."""
    return (worked - failed) / (worked + failed + 2)


def trusted_statuses(project: Project) -> dict[int, list[str]]:
    """Return the trust filter: the statuses that a project's agents are served, by the project that a memory is in."""
    trusted: dict[int, list[str]] = {project.pk: [MemoryStatus.APPROVED]}
    if project.review_policy == ReviewPolicy.OPTIONAL:
        trusted[project.pk].append(MemoryStatus.PENDING)
    if project.shared_id:
        trusted[project.shared_id] = [MemoryStatus.APPROVED]
    return trusted


def _expired() -> Q:
    return Q(expires_at__lte=timezone.now())


class MemoryQuerySet(models.QuerySet["Memory"]):
    def served(self, project: Project) -> "MemoryQuerySet":
        trusted = (Q(project=pk, status__in=statuses) for pk, statuses in trusted_statuses(project).items())
        return self.filter(reduce(or_, trusted), ~_expired())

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
    # Everything that is served or affects serving, and so everything that a reviewer vouches for.
    content_fields: ClassVar[list[str]]
    tallied_by = ("kind", "status")

    uid = models.UUIDField(default=uuid.uuid4, editable=False)
    kind = models.CharField(max_length=10, choices=Kind, editable=False)
    status = models.CharField(max_length=20, choices=MemoryStatus, default=MemoryStatus.PENDING, editable=False)

    # Content. The API, forms, admin, digests and exports follow from these and from each kind's `content_fields`.
    text = models.TextField(max_length=limits.MAX_NOTE_LENGTH)
    category = models.CharField(max_length=12, choices=Category, default=Category.PATTERN)
    pinned = models.BooleanField(default=False, help_text="Put it first in every context.")
    description = models.TextField(max_length=limits.MAX_NOTE_LENGTH, blank=True)
    language = models.CharField(max_length=40, blank=True)
    code = CodeField(max_length=limits.MAX_TEXT_LENGTH)
    tags = NameListField(default=list, blank=True)
    context = models.TextField("when to use it", max_length=limits.MAX_NOTE_LENGTH, blank=True)
    error = CodeField(max_length=limits.MAX_TEXT_LENGTH)
    original_code = CodeField(max_length=limits.MAX_TEXT_LENGTH, blank=True)
    fixed_code = CodeField(max_length=limits.MAX_TEXT_LENGTH)
    expires_at = models.DateTimeField("expires", null=True, blank=True, help_text="When to stop serving it, if ever.")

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
        return as_content({name: getattr(self, name) for name in MEMORY_MODELS[self.kind].content_fields})

    def take(self, content: Content) -> None:
        vars(self).update(self.values_of(content))

    @classmethod
    def values_of(cls, content: Content) -> Values:
        """Return a revision's JSON as the values of the fields."""
        return {name: cls.field(name).to_python(value) for name, value in content.items()}

    @classmethod
    def field(cls, name: str) -> models.Field:
        return cast(models.Field, cls._meta.get_field(name))

    @property
    def has_expired(self) -> bool:
        return self.expires_at is not None and self.expires_at <= timezone.now()

    def is_served_in(self, project: Project) -> bool:
        return self.status in trusted_statuses(project).get(self.project_id, []) and not self.has_expired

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

    def latest_reports(self) -> models.QuerySet[models.Model]:
        return self.reports.order_by("-id")[:5]

    def text_to_embed(self) -> str:
        return self.full_text


class Note(Memory):
    KIND = Kind.NOTE
    content_fields = ["text", "category", "pinned", "expires_at", "supersedes"]
    objects = KindManager()  # type: ignore[assignment, misc]

    class Meta:
        proxy = True


class Snippet(Memory):
    KIND = Kind.SNIPPET
    content_fields = ["description", "code", "tags", "context", "language", "expires_at", "supersedes"]
    objects = KindManager()  # type: ignore[assignment, misc]

    class Meta:
        proxy = True


class Fix(Memory):
    KIND = Kind.FIX
    content_fields = ["error", "description", "original_code", "fixed_code", "language", "expires_at", "supersedes"]
    objects = KindManager()  # type: ignore[assignment, misc]

    class Meta:
        proxy = True
        verbose_name_plural = "fixes"


MEMORY_MODELS: dict[str, type[Memory]] = {model.KIND: model for model in (Note, Snippet, Fix)}


def with_added_fields(kind: str, content: Content) -> Content:
    """Return stored content with the default of each field that its kind has gained since."""
    added = [name for name in MEMORY_MODELS[kind].content_fields if name not in content]
    if not added:
        return content
    blank = Memory(kind=kind).content
    return content | {name: blank[name] for name in added}
