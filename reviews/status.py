"""Where a chunk stands, given its revisions and the decisions that have not been undone."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import UTC, date
from uuid import UUID

from projects.models import Memory, MemoryStatus
from reviews.models import OUTPUT, Chunk, Decision, Status, Verdict
from reviews.models.decisions import OUTCOME


def is_answered(chunk: Chunk) -> bool:
    content = chunk.latest.content
    return chunk.kind != OUTPUT or bool(content["response"].strip() or content["final_code"].strip())


def reopen(chunk: Chunk) -> None:
    """Make the chunk await review again, as no decision covers its latest revision."""
    chunk.status = Status.PENDING if is_answered(chunk) else Status.DRAFT
    chunk.comment, chunk.reviewed_by, chunk.reviewed_at, chunk.endorsed_by = "", "", None, []


def completes_quorum(chunk: Chunk, reviewer: str, quorum: int) -> bool:
    return chunk.status == Status.APPROVED or len({*chunk.endorsed_by, reviewer}) >= quorum


def apply(chunk: Chunk, decision: Decision) -> None:
    if decision.verdict not in OUTCOME:
        if decision.revision_id == chunk.latest_id:
            endorsers = dict.fromkeys([*chunk.endorsed_by, decision.reviewer])
            reopen(chunk)
            if decision.verdict == Verdict.ENDORSE:
                chunk.endorsed_by = list(endorsers)
        return
    if decision.verdict == Verdict.APPROVE:
        _set_approval(chunk, decision)
    elif decision.verdict == Verdict.REVOKE or decision.revision_id == chunk.approved_id:
        # An older approved text does not come back: whoever turned this down expects it gone.
        _set_approval(chunk, None)
    if decision.revision_id == chunk.latest_id:
        chunk.status, chunk.endorsed_by = OUTCOME[decision.verdict], []
        chunk.comment, chunk.reviewed_by, chunk.reviewed_at = (decision.comment, decision.reviewer, decision.created_at)


def replay(chunk: Chunk, decisions: Iterable[Decision]) -> None:
    reopen(chunk)
    _set_approval(chunk, None)
    for decision in decisions:
        apply(chunk, decision)


def approved_revisions(decisions: Iterable[Decision]) -> list[UUID]:
    """Return every revision whose approval has not been taken away, the last approved last."""
    approved: list[UUID] = []
    for decision in decisions:
        if decision.verdict == Verdict.REVOKE:
            approved = []
        elif decision.verdict in OUTCOME:
            approved = [pk for pk in approved if pk != decision.revision_id]
            if decision.verdict == Verdict.APPROVE:
                approved.append(decision.revision_id)
    return approved


def approvers(decisions: Iterable[Decision]) -> list[str]:
    """Return who gave the last approval, with those who approved before them under a quorum."""
    waiting: dict[UUID, list[str]] = defaultdict(list)
    names: list[str] = []
    for decision in decisions:
        if decision.verdict == Verdict.ENDORSE:
            waiting[decision.revision_id].append(decision.reviewer)
        elif decision.verdict == Verdict.APPROVE:
            names = [*waiting.pop(decision.revision_id, []), decision.reviewer]
        else:
            waiting.pop(decision.revision_id, None)
    return list(dict.fromkeys(names))


def approved_label(decisions: Iterable[Decision], revision: UUID | None) -> str:
    """Return the label under which a revision was last approved, if all who made up its quorum saw the same."""
    label, seen = "", set()
    for decision in decisions:
        if decision.revision_id == revision:
            seen.add(decision.label)
            if decision.verdict == Verdict.APPROVE:
                label = decision.label if len(seen) == 1 else ""
            if decision.verdict != Verdict.ENDORSE:
                seen = set()
    return label


def active_decisions(chunk: Chunk) -> list[Decision]:
    return list(chunk.decisions.filter(undone=False).order_by("seq").prefetch_related("revision"))


def pending_since(chunk: Chunk) -> date | None:
    return chunk.submitted.created_at.astimezone(UTC).date() if chunk.status == Status.PENDING else None


def waited(chunk: Chunk) -> float | None:
    if chunk.reviewed_at is None or (
        chunk.reviewed_by.startswith("user:") and chunk.reviewed_by == chunk.submitted.author
    ):
        return None
    return max(0, (chunk.reviewed_at - chunk.submitted.created_at).total_seconds())


def memory_status(chunk: Chunk, memory: Memory) -> str:
    if chunk.approved_id is None:
        return chunk.status
    return MemoryStatus.SUPERSEDED if memory.superseded_by else MemoryStatus.APPROVED


def _set_approval(chunk: Chunk, decision: Decision | None) -> None:
    chunk.approved = decision.revision if decision else None
    if chunk.memory:
        chunk.memory.failures_in_a_row = 0
        chunk.memory.approved_by = decision.reviewer if decision else ""
        chunk.memory.approved_at = decision.created_at if decision else None
