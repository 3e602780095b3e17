"""The review gate that `projects` calls."""

from collections.abc import Sequence

from django.db.models import Exists, F, OuterRef, QuerySet

from memory_site.lib.counters import count
from projects.actor import Actor
from projects.gate import Outcome, Preview, Proposal, Review, Shown
from projects.models import Memory
from reviews.actions.erase import erase
from reviews.actions.propose import propose
from reviews.changes import Changes, chunks_to_change
from reviews.display import fields_of
from reviews.models import Chunk, Decision, Status, Submission, Verdict
from reviews.staleness import must_be_as_shown
from reviews.status import approvers
from reviews.visibility import RevisionVisibility


class ReviewGate:
    def propose(self, actor: Actor, proposals: Sequence[Proposal]) -> list[Outcome]:
        return propose(actor, proposals)

    def must_be_as_shown(self, actor: Actor, memory: Memory, shown: Shown) -> None:
        changes = Changes(actor)
        must_be_as_shown(changes, changes.load(memory=memory), shown)

    def preview(self, memory: Memory) -> Preview:
        chunk = Chunk.objects.select_related("latest", "approved").get(memory=memory)
        is_waiting = chunk.status == Status.PENDING and chunk.latest != chunk.held
        return Preview(fields_of(chunk, chunk.held), fields_of(chunk, chunk.latest) if is_waiting else [])

    def is_replaced(self, actor: Actor, memory: Memory) -> bool:
        return Changes(actor).is_replaced(memory)

    def approvers(self, memory: Memory) -> list[str]:
        return approvers(Decision.objects.filter(chunk__memory=memory, undone=False).order_by("seq"))

    def revoke(self, actor: Actor, memories: Sequence[Memory], comment: str) -> None:
        changes = Changes(actor)
        chunks = chunks_to_change(actor.project).filter(memory__in=memories).exclude(status=Status.REVOKED)
        for chunk in chunks.select_related("memory"):
            changes.decide(changes.track(chunk), Verdict.REVOKE, comment)
        changes.save()

    def flag(self, actor: Actor, memory: Memory) -> None:
        changes = Changes(actor)
        chunk = changes.load(memory=memory)
        if chunk.approved and chunk.status != Status.PENDING:
            chunk.latest = chunk.approved  # the served text is in question, not a change turned down since
            changes.decide(chunk, Verdict.FLAG)
            changes.save()

    def note_demand(self, memories: Sequence[int]) -> None:
        count(Chunk, "asked", Chunk.objects.filter(memory__in=memories).values_list("id", flat=True))

    def erase(self, actor: Actor, memories: QuerySet[Memory]) -> int:
        return erase(actor, Chunk.objects.filter(memory__in=memories.filter(project=actor.project)))

    def reviews(self, actor: Actor, memories: Sequence[Memory]) -> dict[int, Review]:
        chunks = list(
            Chunk.objects.filter(memory__in=[memory.pk for memory in memories])
            .select_related("latest", "submitted")
            .only("uid", "memory", "status", "comment", "latest__number", "submitted__number")
        )
        visibility = RevisionVisibility(actor, [chunk for chunk in chunks if chunk.comment])
        return {
            chunk.memory_id or 0: Review(chunk.pk, chunk.latest.number, chunk.status, visibility.comment(chunk))
            for chunk in chunks
        }

    def sent_by(self, actor: Actor) -> Exists:
        sent = Submission.objects.filter(chunk__memory=OuterRef("pk"), submitter=actor.identity)
        return Exists(sent.filter(number=F("chunk__latest__number")))
