from django.db import models

from memory_site.lib import limits
from memory_site.lib.constraints import one_of
from reviews.models.chunks import POINTER, Chunk, Status
from reviews.models.revisions import Revision


class Verdict(models.TextChoices):
    APPROVE = "approve"
    REJECT = "reject"
    REQUEST_CHANGES = "request_changes"
    REVOKE = "revoke"
    # Nobody chooses these two.
    FLAG = "flag"  # reports of failure ask for a new decision
    ENDORSE = "endorse"  # an approval that does not complete the quorum


OUTCOME: dict[str, str] = {
    Verdict.APPROVE: Status.APPROVED,
    Verdict.REJECT: Status.REJECTED,
    Verdict.REQUEST_CHANGES: Status.CHANGES_REQUESTED,
    Verdict.REVOKE: Status.REVOKED,
}
ACTION = {verdict: f"chunk.{status}" for verdict, status in OUTCOME.items()}
ACTION |= {Verdict.FLAG: "chunk.flagged", Verdict.ENDORSE: "chunk.endorsed"}
CHOICES = [(verdict, label) for verdict, label in Verdict.choices if verdict in OUTCOME]


class Decision(models.Model):
    chunk = models.ForeignKey(Chunk, models.CASCADE, related_name="decisions")
    revision = models.ForeignKey(Revision, models.DO_NOTHING, **POINTER)
    seen = models.IntegerField()  # the revision on screen, which precedes `revision` after an edit
    verdict = models.CharField(max_length=20, choices=Verdict)
    reviewer = models.CharField(max_length=200)
    comment = models.TextField(blank=True)
    label = models.CharField(max_length=limits.MAX_NAME_LENGTH, blank=True)  # the chunk's then, as it may change
    undone = models.BooleanField(default=False)
    seq = models.BigIntegerField()  # of its event
    created_at = models.DateTimeField()

    class Meta:
        indexes = [models.Index(fields=["reviewer", "created_at", "id"], name="decision_by_reviewer")]
        constraints = [one_of("verdict", Verdict)]

    def __str__(self) -> str:
        return f"{self.verdict} chunk {self.chunk_id}"

    @property
    def choice(self) -> str:
        """Return what the reviewer chose, whether or not it completed the quorum."""
        return Verdict.APPROVE if self.verdict == Verdict.ENDORSE else self.verdict


class Endorsement(models.Model):
    """Someone has approved the chunk's latest revision, and the quorum is not met yet."""

    chunk = models.ForeignKey(Chunk, models.CASCADE, related_name="endorsements", db_index=False)
    reviewer = models.CharField(max_length=200)

    class Meta:
        indexes = [models.Index(fields=["reviewer", "chunk"], name="endorsement_by_reviewer")]
        constraints = [models.UniqueConstraint(fields=["chunk", "reviewer"], name="endorsement_once")]

    def __str__(self) -> str:
        return f"endorsement of chunk {self.chunk_id}"
