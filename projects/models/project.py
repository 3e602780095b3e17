import uuid
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection, models, transaction
from django.utils import timezone

from memory_site.lib import limits
from memory_site.lib.constraints import one_of
from memory_site.lib.errors import Invalid, NotFound
from memory_site.lib.redaction import redact
from memory_site.lib.transactions import begin_writing
from memory_site.lib.types import Values
from memory_site.lib.wal import purge_after_commit

# Fields that identify a row.
NAMES = frozenset(
    {"key", "file_path", "conversation", "workflow", "node", "dependencies", "learner", "concept", "item"}
)


RESTORING = "~restoring-"  # starts the slug of a project that is not whole yet; no address can hold it


class ReviewPolicy(models.TextChoices):
    REQUIRED = "required", "Required: serve only what a person approved"
    OPTIONAL = "optional", "Optional: serve proposals at once, marked unreviewed"


class Project(models.Model):
    slug = models.SlugField(max_length=64, unique=True)
    name = models.CharField(max_length=limits.MAX_NAME_LENGTH)
    review_policy = models.CharField(max_length=10, choices=ReviewPolicy, default=ReviewPolicy.REQUIRED)
    quorum = models.PositiveSmallIntegerField(default=1, help_text="How many people must approve.")
    redact = models.BooleanField("redact credentials", default=True)
    shared = models.ForeignKey("self", models.SET_NULL, null=True, blank=True, related_name="readers")
    shared_by = models.CharField(max_length=200, blank=True, editable=False)
    created_at = models.DateTimeField(default=timezone.now, editable=False)

    # The audit chain's identity and its last link.
    chain_id = models.UUIDField(default=uuid.uuid4, editable=False)
    event_count = models.BigIntegerField(default=0, editable=False)
    event_hash = models.CharField(max_length=64, editable=False)

    # Search indexes catch up to `version`, and look for deleted rows when `epoch` rises.
    version = models.BigIntegerField(default=0, editable=False)
    epoch = models.BigIntegerField(default=0, editable=False)

    _is_locked = False

    class Meta:
        constraints = [one_of("review_policy", ReviewPolicy)]

    def __str__(self) -> str:
        return self.slug

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Open one transaction with the project locked, so its changes and events commit in order."""
        begin_writing()
        with transaction.atomic():
            with connection.cursor() as cursor:
                cursor.execute(
                    "UPDATE projects_project SET version = version + 1 WHERE id = %s"
                    " RETURNING version, epoch, event_count, event_hash, review_policy, quorum",
                    [self.pk],
                )
                row = cursor.fetchone()
            if row is None:
                raise NotFound("The project has been deleted.")
            self.version, self.epoch, self.event_count, self.event_hash, self.review_policy, self.quorum = row
            was_locked, self._is_locked = self._is_locked, True
            try:
                yield
            finally:
                self._is_locked = was_locked

    def assert_locked(self) -> None:
        assert self._is_locked, "this needs `with project.writing():` around it"

    @property
    def quorum_warning(self) -> str:
        """Return a warning if there are too few reviewers for anything to be approved."""
        if self.quorum == 1:
            return ""
        count = self.members.filter(role__in=["reviewer", "owner"], user__is_active=True).count()
        if count >= self.quorum:
            return ""
        return f"Nothing can be approved while {self.quorum} people must approve and only {count} may."

    def scrub(self, values: Values) -> Values:
        """Return a copy of what is about to be stored, without credentials."""
        if not self.redact:
            return dict(values)
        found: set[str] = set()
        scrubbed = {name: redact(value, found) for name, value in values.items()}
        for name in NAMES.intersection(values) if found else ():
            # Two names must not become one, so a name is refused rather than rewritten.
            if scrubbed[name] != values[name]:
                raise Invalid("A name cannot contain a credential.", field=name)
        return scrubbed

    def forget_copies(self) -> None:
        """Drop saved answers and the database's own leftovers, after erasing anything."""
        self.assert_locked()
        # A reader's answers quote this project. Its lock waits out a write that has yet to save its answer.
        for project in [self, *self.readers.select_for_update(no_key=True).order_by("id")]:
            project.forget_answers()
        purge_after_commit()

    def forget_answers(self) -> None:
        self.receipts.exclude(answer=None).update(answer=None)

    def note_deletion(self) -> None:
        """Make every search index look for rows that have gone."""
        self.assert_locked()
        self.epoch += 1
        self.save(update_fields=["epoch"])
