"""Proposing memory: a new review, a new revision, or the answer that it got before."""

from collections import defaultdict
from collections.abc import Sequence
from copy import copy

from memory_site.lib.errors import Conflict, Invalid
from projects.actor import Actor
from projects.gate import Outcome, Proposal
from projects.models import Memory
from projects.models.content import Content, fingerprint
from reviews.changes import SUPERSEDED, Changes, chunks_to_change, memory_of
from reviews.models import Chunk, Decision, Revision, Status, Verdict
from reviews.repeats import OPEN, TURNED_DOWN, History, Repeat, classify, settings_in
from reviews.staleness import must_be_as_shown
from reviews.visibility import RevisionVisibility


def propose(actor: Actor, proposals: Sequence[Proposal]) -> list[Outcome]:
    proposer = Proposer(Changes(actor), proposals)
    outcomes = [proposer.propose(proposal) for proposal in proposals]
    proposer.changes.save()
    return outcomes


class Proposer:
    def __init__(self, changes: Changes, proposals: Sequence[Proposal]) -> None:
        self.changes, self.actor = changes, changes.actor
        marks = {fingerprint(each.memory.kind, each.memory.content | each.given) for each in proposals}
        marks |= {each.sent_as for each in proposals if each.sent_as}
        revisions = list(Revision.objects.filter(fingerprint__in=marks).order_by("-created_at", "-number"))
        stored = chunks_to_change(self.actor.project).select_related("memory")
        chunks = {chunk.pk: changes.track(chunk) for chunk in stored.filter(pk__in={row.chunk_id for row in revisions})}
        # Newest first, by fingerprint: the revisions in this project that have a proposed text.
        self.earlier: dict[str, list[Revision]] = defaultdict(list)
        for revision in revisions:
            if revision.chunk_id in chunks:
                revision.chunk = chunks[revision.chunk_id]
                self.earlier[revision.fingerprint].append(revision)
        self.history = History.of(Decision.objects.filter(chunk__in=chunks, undone=False).order_by("seq"))

    def propose(self, proposal: Proposal) -> Outcome:
        if proposal.memory.pk:
            return self._change(proposal)
        mark = fingerprint(proposal.memory.kind, proposal.memory.content)
        earlier = self.earlier[mark] or self.earlier[proposal.sent_as]
        # A memory that has this text now comes before one that only had it once.
        for revision in sorted(earlier, key=lambda row: row.chunk.held.fingerprint != row.fingerprint):
            if (repeat := classify(self.actor, proposal, revision, self.history)) is not Repeat.NEW:
                return self._answer_repeat(repeat, revision, proposal)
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

    def _answer_repeat(self, repeat: Repeat, revision: Revision, proposal: Proposal) -> Outcome:
        chunk, memory = revision.chunk, memory_of(revision.chunk)
        match repeat:
            case Repeat.SAME:
                self.changes.credit(chunk, chunk.held)
                if memory.status in OPEN:
                    self._approve_own(chunk)
                return Outcome(memory, reason="" if chunk.approved_id else chunk.comment)
            case Repeat.OTHER_SETTINGS:
                return self._revise(chunk, chunk.held.content | settings_in(proposal))
            case Repeat.UNSEEN_SETTINGS:
                return self._revise(chunk, proposal.memory.content)
            case Repeat.REJECTED_BEFORE:
                return _as_sent(chunk, proposal.memory.content, Status.REJECTED, self.history.rejections[revision.pk])
            case Repeat.REWORDED:
                return Outcome(memory)
            case Repeat.WITHDRAWN:
                status = chunk.status if chunk.endorsed_by else Status.REVOKED
                return _as_sent(chunk, revision.content, status, chunk.comment)
            case _:
                self.changes.credit(chunk, revision)
                return _as_sent(chunk, revision.content, chunk.status, chunk.comment)

    def _change(self, proposal: Proposal) -> Outcome:
        chunk = self.changes.load(memory=proposal.memory.pk)
        if proposal.shown:
            must_be_as_shown(self.changes, chunk, proposal.shown)
        if self.changes.is_replaced(chunk.memory):
            raise Conflict(SUPERSEDED)
        # An agent's second change builds on its first; everyone else starts from what is served.
        base = chunk.latest if self._has_open_change(chunk) else chunk.held
        return self._revise(chunk, base.content | proposal.given)

    def _revise(self, chunk: Chunk, content: Content) -> Outcome:
        if content["supersedes"] == str(chunk.uid):
            raise Invalid("A memory cannot supersede itself.", field="supersedes")
        return self._propose_change(chunk, content) if self.actor.is_agent else self._edit_and_approve(chunk, content)

    def _edit_and_approve(self, chunk: Chunk, content: Content) -> Outcome:
        memory, seen = memory_of(chunk), chunk.latest.number
        if chunk.approved and content == chunk.approved.content and not memory.superseded_by:
            return Outcome(memory)
        if content != chunk.latest.content:
            self.changes.revise(chunk, content, edit=True)
        self.changes.decide(chunk, Verdict.APPROVE, seen=seen)
        return Outcome(memory, changed=True)

    def _propose_change(self, chunk: Chunk, content: Content) -> Outcome:
        memory, mark = memory_of(chunk), fingerprint(chunk.kind, content)
        for revision in self.earlier[mark]:
            if revision.chunk is chunk and revision.content == content and revision.pk in self.history.rejections:
                return _as_sent(chunk, content, Status.REJECTED, self.history.rejections[revision.pk])
        if same := next((row for row in (chunk.latest, chunk.submitted) if row.content == content), None):
            self.changes.credit(chunk, same)
            return Outcome(memory)
        if memory.status in TURNED_DOWN and mark == chunk.held.fingerprint:
            return Outcome(memory, reason=chunk.comment)
        if not self._has_open_change(chunk):
            if content == chunk.held.content:
                return Outcome(memory)
            if chunk.status == Status.PENDING and chunk.latest_id != chunk.approved_id:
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


def _as_sent(chunk: Chunk, content: Content, status: str, reason: str) -> Outcome:
    """Answer with the text that was sent, as the memory itself holds some other text."""
    memory = copy(memory_of(chunk))
    memory.take(content)
    memory.status, memory.approved_by, memory.approved_at = status, "", None
    return Outcome(memory, reason=reason)
