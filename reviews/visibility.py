"""What an actor may read of reviews.

People see everything. An agent sees approved revisions, drafts that await an answer, and the
revisions whose text it sent itself.
"""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from uuid import UUID

from django.db.models import Exists, F, Max, OuterRef, Q, QuerySet
from django.utils.functional import cached_property

from memory_site.lib.errors import NotFound
from projects.actor import Actor
from reviews.models import Chunk, Event, Revision, Run, Status, Submission


def visible_chunks(actor: Actor) -> QuerySet[Chunk]:
    chunks = Chunk.objects.filter(project=actor.project)
    if actor.is_agent:
        sent = Submission.objects.filter(chunk=OuterRef("pk"), submitter=actor.identity)
        return chunks.filter(Q(approved__isnull=False) | Q(status=Status.DRAFT) | Exists(sent))
    return chunks


def visible_chunk(actor: Actor, pk: int) -> Chunk:
    chunk = visible_chunks(actor).filter(pk=pk).first()
    if chunk is None:
        raise NotFound()
    return chunk


def chunks_of(actor: Actor, events: Sequence[Event]) -> dict[UUID | None, Chunk]:
    """Return the events' chunks by uid, except those that were erased."""
    chunks = Chunk.objects.filter(project=actor.project, uid__in={event.subject for event in events})
    return {chunk.uid: chunk for chunk in chunks}


def visible_events(actor: Actor) -> QuerySet[Event]:
    events = Event.objects.filter(project=actor.project).select_related("detail")
    if actor.is_agent:
        # The name of a custom event is free text that nobody reviews.
        others_text = Q(action__startswith="custom.", actor__startswith="agent:") & ~Q(actor=actor.identity)
        return events.filter(Exists(visible_chunks(actor).filter(uid=OuterRef("subject")))).exclude(others_text)
    return events


def feedback(actor: Actor) -> QuerySet[Event]:
    events = Event.objects.filter(feedback__project=actor.project, feedback__submitter=actor.identity)
    return events.annotate(feedback_seq=F("feedback__seq")).select_related("detail")


class RevisionVisibility:
    """One actor's view of the revisions of some chunks."""

    def __init__(self, actor: Actor, chunks: Sequence[Chunk]) -> None:
        self.actor, self.chunks = actor, chunks
        self.sent: dict[UUID, set[int]] = defaultdict(set)
        if actor.is_agent and chunks:
            submissions = Submission.objects.filter(chunk__in=chunks, submitter=actor.identity)
            for uid, number in submissions.values_list("chunk__uid", "number"):
                self.sent[uid].add(number)

    def has_sent(self, chunk: Chunk, number: int) -> bool:
        return not self.actor.is_agent or number in self.sent[chunk.uid]

    def can_read(self, chunk: Chunk, revision: Revision) -> bool:
        asked = chunk.status == Status.DRAFT and revision.pk == chunk.latest_id
        return asked or revision.pk == chunk.approved_id or self.has_sent(chunk, revision.number)

    def is_author(self, chunk: Chunk, revision: Revision) -> bool:
        """Return whether the actor is a person or the author. Agents do not share unreviewed artifacts or results."""
        if not self.actor.is_agent:
            return True
        return (chunk.submitted if revision.is_edit else revision).author == self.actor.identity

    def was_replaced(self, chunk: Chunk) -> bool:
        sent = self.sent[chunk.uid]
        return bool(sent) and chunk.latest.number not in sent and chunk.submitted.number not in sent

    def can_read_details(self, chunk: Chunk) -> bool:
        return self.is_author(chunk, chunk.latest) or self.has_public_details(chunk)

    def has_public_details(self, chunk: Chunk) -> bool:
        """Return whether the label, agent's name and session came with a revision that every agent may read."""
        if chunk.latest_id != chunk.approved_id and chunk.status != Status.DRAFT:
            return False
        return chunk.uid not in self._updated_at or self._updated_at[chunk.uid] < chunk.submitted.created_at

    @cached_property
    def _updated_at(self) -> dict[UUID | None, datetime]:
        events = Event.objects.filter(project=self.actor.project, subject__in=[chunk.uid for chunk in self.chunks])
        return dict(
            events.values_list("subject")
            .annotate(at=Max("created_at", filter=Q(action="chunk.updated")))
            .filter(at__isnull=False)
        )

    def can_read_result(self, chunk: Chunk, run: Run) -> bool:
        if self.actor.is_agent and run.reporter.startswith("agent:"):
            return run.reporter == self.actor.identity
        return self.is_author(chunk, run.revision)

    def revision(self, chunk: Chunk) -> Revision | None:
        """Return the latest revision, or the nearest to it that the actor may read."""
        if self.can_read(chunk, chunk.latest):
            return chunk.latest
        if chunk.approved_id:
            return chunk.approved
        return chunk.revisions.filter(number__in=self.sent[chunk.uid]).order_by("number").last()

    def comment(self, chunk: Chunk) -> str:
        """Return the comment only to those who sent what it is about, as it may quote that."""
        return chunk.comment if chunk.comment and self.has_sent(chunk, chunk.submitted.number) else ""

    def can_read_detail(self, chunk: Chunk, event: Event) -> bool:
        if not self.actor.is_agent or event.actor == self.actor.identity:
            return True
        # An edit's comment is meant for whoever sent the revision before it.
        number = event.facts.get("data", {}).get("edit_of", event.facts["revision"])
        return not event.actor.startswith("agent:") and self.has_sent(chunk, number)
