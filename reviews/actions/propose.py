"""Proposing memory: a new review, a new revision, or the answer that it got before."""

from collections import defaultdict
from collections.abc import Sequence
from copy import copy

from memory_site.lib.errors import Conflict, Invalid
from projects.actor import Actor
from projects.gate import Outcome, Proposal
from projects.models import Memory, MemoryStatus
from projects.models.content import IDENTITY, Content, fingerprint
from projects.models.memory import EXPIRED
from reviews.changes import SUPERSEDED, Changes, chunks_to_change, memory_of
from reviews.models import Chunk, Decision, Revision, Status, Verdict
from reviews.staleness import must_be_as_shown
from reviews.visibility import RevisionVisibility

TURNED_DOWN = (MemoryStatus.REJECTED, MemoryStatus.REVOKED)


def propose(actor: Actor, proposals: Sequence[Proposal]) -> list[Outcome]:
    proposer = Proposer(Changes(actor), proposals)
    outcomes = [proposer.propose(proposal) for proposal in proposals]
    proposer.changes.save()
    return outcomes


class Proposer:
    def __init__(self, changes: Changes, proposals: Sequence[Proposal]) -> None:
        self.changes, self.actor = changes, changes.actor
        marks = {fingerprint(each.memory.kind, each.memory.content | each.given) for each in proposals}
        revisions = list(Revision.objects.filter(fingerprint__in=marks).order_by("-created_at", "-number"))
        stored = chunks_to_change(self.actor.project).select_related("memory")
        chunks = {chunk.pk: changes.track(chunk) for chunk in stored.filter(pk__in={row.chunk_id for row in revisions})}
        # Newest first, by fingerprint: the revisions in this project that have a proposed text.
        self.earlier: dict[str, list[Revision]] = defaultdict(list)
        for revision in revisions:
            if revision.chunk_id in chunks:
                revision.chunk = chunks[revision.chunk_id]
                self.earlier[revision.fingerprint].append(revision)
        decisions = Decision.objects.filter(chunk__in=chunks, undone=False).order_by("seq")
        self.verdicts = {decision.revision_id: decision for decision in decisions}
        self.approved = {(each.chunk_id, each.seen) for each in decisions if each.choice == Verdict.APPROVE}

    def propose(self, proposal: Proposal) -> Outcome:
        if proposal.memory.pk:
            return self._change(proposal)
        mark = fingerprint(proposal.memory.kind, proposal.memory.content)
        # A memory that has this text now comes before one that only had it once.
        for revision in sorted(self.earlier[mark], key=lambda row: _holding(row.chunk).fingerprint != mark):
            if outcome := self._again(revision, proposal):
                return outcome
        log, now = self.changes.log, self.changes.log.now
        log.now = proposal.at or now
        outcome, log.now = self._add(proposal.memory, mark), now
        return outcome

    def _add(self, memory: Memory, mark: str) -> Outcome:
        memory.proposed_by, memory.created_at = self.actor.identity, self.changes.log.now
        chunk = Chunk(
            project=self.actor.project,
            uid=memory.uid,
            kind=memory.kind,
            memory=memory,
            agent=self.actor.name,
            created_at=memory.created_at,
        )
        self.earlier[mark].insert(0, self.changes.revise(chunk, memory.content))
        self._approve_own(chunk)
        return Outcome(memory, created=True)

    def _again(self, revision: Revision, proposal: Proposal) -> Outcome | None:
        """The answer to text that a revision already has; None if it deserves a review of its own."""
        chunk, memory = revision.chunk, memory_of(revision.chunk)
        holding = _holding(chunk)
        if holding.fingerprint != revision.fingerprint:
            return self._again_after_a_change(revision, proposal)
        given = {name: value for name, value in proposal.given.items() if name not in IDENTITY[chunk.kind]}
        unchanged = given.items() <= holding.content.items()
        if memory.state in (MemoryStatus.SUPERSEDED, EXPIRED) and not (unchanged and self.actor.is_agent):
            return None
        is_open = memory.status in (MemoryStatus.PENDING, MemoryStatus.CHANGES_REQUESTED)
        if is_open and self.actor.can_review and proposal.memory.content != holding.content:
            return self._revise(chunk, proposal.memory.content)  # they have not seen the proposal's pin or expiry
        if unchanged or memory.status in TURNED_DOWN:
            self.changes.credit(chunk, holding)
            if is_open:
                self._approve_own(chunk)
            return Outcome(memory, reason="" if chunk.approved_id else chunk.comment)
        return self._revise(chunk, holding.content | given)

    def _again_after_a_change(self, revision: Revision, proposal: Proposal) -> Outcome | None:
        chunk = revision.chunk
        if rejection := self._rejection(revision):
            return self._echo(chunk, proposal.memory.content, Status.REJECTED, rejection.comment)
        if not self.actor.is_agent:
            return None
        if (chunk.pk, revision.number) in self.approved:
            # A reviewer has since reworded, updated or revoked this text, and that stands.
            if chunk.approved_id:
                return Outcome(memory_of(chunk))
            return self._echo(
                chunk, revision.content, chunk.status if chunk.endorsers else Status.REVOKED, chunk.comment
            )
        if revision.pk != chunk.latest_id:
            return None
        self.changes.credit(chunk, revision)
        return self._echo(chunk, revision.content, chunk.status, chunk.comment)

    def _change(self, proposal: Proposal) -> Outcome:
        chunk = self.changes.load(memory=proposal.memory.pk)
        if proposal.shown:
            must_be_as_shown(self.changes, chunk, proposal.shown)
        if self.changes.is_replaced(chunk.memory):
            raise Conflict(SUPERSEDED)
        # An agent's second change builds on its first; everyone else starts from what is served.
        base = chunk.latest if self._has_open_change(chunk) else _holding(chunk)
        return self._revise(chunk, base.content | proposal.given)

    def _revise(self, chunk: Chunk, content: Content) -> Outcome:
        memory = memory_of(chunk)
        if content["supersedes"] == str(chunk.uid):
            raise Invalid("A memory cannot supersede itself.", field="supersedes")
        if not self.actor.is_agent:
            seen = chunk.latest.number
            if chunk.approved and content == chunk.approved.content and not memory.superseded_by:
                return Outcome(memory)
            if content != chunk.latest.content:
                self.changes.revise(chunk, content, edit=True)
            self.changes.decide(chunk, Verdict.APPROVE, seen=seen)
            return Outcome(memory, changed=True)
        for revision in self.earlier[fingerprint(chunk.kind, content)]:
            if revision.chunk is chunk and revision.content == content and (rejection := self._rejection(revision)):
                return self._echo(chunk, content, Status.REJECTED, rejection.comment)
        same = next((row for row in (chunk.latest, chunk.submitted) if row.content == content), None)
        if same:
            self.changes.credit(chunk, same)
        elif memory.status in TURNED_DOWN and fingerprint(chunk.kind, content) == _holding(chunk).fingerprint:
            return Outcome(memory, reason=chunk.comment)
        elif (own := self._has_open_change(chunk)) or content != _holding(chunk).content:
            if chunk.status == Status.PENDING and chunk.latest_id != chunk.approved_id and not own:
                raise Conflict(f"Someone else's version of {memory} awaits review. Try again after the decision.")
            chunk.agent = self.actor.name
            self.changes.revise(chunk, content)
        return Outcome(memory)

    def _has_open_change(self, chunk: Chunk) -> bool:
        if not self.actor.is_agent or chunk.status not in (Status.PENDING, Status.CHANGES_REQUESTED):
            return False
        return chunk.latest.author == self.actor.identity or RevisionVisibility(self.actor, [chunk]).has_sent(
            chunk, chunk.latest.number
        )

    def _approve_own(self, chunk: Chunk) -> None:
        if self.actor.can_review and self.actor.identity not in chunk.endorsed_by:
            self.changes.decide(chunk, Verdict.APPROVE)

    def _rejection(self, revision: Revision) -> Decision | None:
        decision = self.verdicts.get(revision.pk)
        return decision if decision and decision.verdict == Verdict.REJECT else None

    def _echo(self, chunk: Chunk, content: Content, status: str, reason: str) -> Outcome:
        """Answer with the text that was sent, as the memory itself holds some other text."""
        echo = copy(memory_of(chunk))
        echo.take(content)
        echo.status, echo.approved_by, echo.approved_at = status, "", None
        return Outcome(echo, reason=reason)


def _holding(chunk: Chunk) -> Revision:
    """The revision whose content the memory holds."""
    return chunk.approved or chunk.latest
