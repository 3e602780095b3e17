"""What it means when a memory is proposed whose text some revision has already. The first row that fits applies.

The memory holds that text now, and...              Proposed by        Repeat
  is superseded or expired, with the same settings  an agent           SAME
  is superseded or expired                          anyone             NEW
  awaits review, with any field different           a reviewer         UNSEEN_SETTINGS
  has the same settings, or was turned down         anyone             SAME
  has other settings, such as a pin                 anyone             OTHER_SETTINGS

The memory holds other text now, and this text...
  was rejected                                      anyone             REJECTED_BEFORE
  was not rejected                                  a person           NEW
  was approved, and so is the other                 an agent           REWORDED
  was approved, and nothing is now                  an agent           WITHDRAWN
  is the latest revision, a change to it            an agent           PROPOSED_CHANGE
  was passed over with no decision                  an agent           NEW
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Self
from uuid import UUID

from projects.actor import Actor
from projects.gate import Proposal
from projects.models import MemoryStatus
from projects.models.content import IDENTITY, Content
from projects.models.memory import EXPIRED
from reviews.changes import memory_of
from reviews.models import Decision, Revision, Verdict

OPEN = (MemoryStatus.PENDING, MemoryStatus.CHANGES_REQUESTED)
TURNED_DOWN = (MemoryStatus.REJECTED, MemoryStatus.REVOKED)


class Repeat(Enum):
    NEW = auto()  # it deserves a review of its own
    SAME = auto()  # answer with the memory as it is
    OTHER_SETTINGS = auto()  # treat it as a change to the memory
    UNSEEN_SETTINGS = auto()  # approve the reviewer's fields, never the ones that they have not seen
    REJECTED_BEFORE = auto()  # answer with the rejection and its reason
    REWORDED = auto()  # answer with the reviewer's wording, which stands
    WITHDRAWN = auto()  # answer that it is revoked, or that an edit of it awaits the quorum
    PROPOSED_CHANGE = auto()  # answer with the status of that change


@dataclass
class History:
    """What was decided on the revisions in question."""

    rejections: dict[UUID, str] = field(default_factory=dict)  # the reason, by revision
    approved: set[tuple[int, int]] = field(default_factory=set)  # each chunk, with the revision that its approver read

    @classmethod
    def of(cls, decisions: Iterable[Decision]) -> Self:
        history = cls()
        for decision in decisions:
            history.rejections.pop(decision.revision_id, None)
            if decision.verdict == Verdict.REJECT:
                history.rejections[decision.revision_id] = decision.comment
            elif decision.choice == Verdict.APPROVE:
                history.approved.add((decision.chunk_id, decision.seen))
        return history


def settings_in(proposal: Proposal) -> Content:
    """Return the fields that the proposer set, but for those that make it the same memory."""
    return {name: value for name, value in proposal.given.items() if name not in IDENTITY[proposal.memory.kind]}


def classify(actor: Actor, proposal: Proposal, revision: Revision, history: History) -> Repeat:
    chunk, memory = revision.chunk, memory_of(revision.chunk)
    if chunk.held.fingerprint == revision.fingerprint:
        has_same_settings = settings_in(proposal).items() <= chunk.held.content.items()
        if memory.state in (MemoryStatus.SUPERSEDED, EXPIRED):
            return Repeat.SAME if has_same_settings and actor.is_agent else Repeat.NEW
        if memory.status in OPEN and actor.can_review and proposal.memory.content != chunk.held.content:
            return Repeat.UNSEEN_SETTINGS
        return Repeat.SAME if has_same_settings or memory.status in TURNED_DOWN else Repeat.OTHER_SETTINGS
    if revision.pk in history.rejections:
        return Repeat.REJECTED_BEFORE
    if not actor.is_agent:
        return Repeat.NEW
    if (chunk.pk, revision.number) in history.approved:
        return Repeat.REWORDED if chunk.approved_id else Repeat.WITHDRAWN
    return Repeat.PROPOSED_CHANGE if revision.pk == chunk.latest_id else Repeat.NEW
