"""Events as a person reads them: each with the revision that it was about, whatever has come since."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from uuid import UUID

from django.utils.functional import cached_property

from projects.models import Project
from reviews.audit.wording import describe
from reviews.changes import title_of
from reviews.models import Chunk, Decision, Event, Revision, Verdict
from reviews.models.decisions import ACTION
from reviews.status import approvers


@dataclass
class Entry:
    event: Event
    chunk: Chunk | None = None  # None if there is none, or it was erased
    revision: Revision | None = None
    is_undone: bool = False
    approved_with: Sequence[str] = ()  # who had approved before, under a quorum

    @property
    def phrase(self) -> str:
        return describe(self.event)

    @cached_property
    def title(self) -> str:
        return title_of(self.chunk.kind, self.revision.content) if self.chunk and self.revision else ""


def entries(project: Project, events: Sequence[Event]) -> list[Entry]:
    """Return the entries of any events, each with its chunk and revision."""
    subjects = {event.subject for event in events if event.subject}
    chunks: dict[UUID | None, Chunk] = {
        chunk.uid: chunk for chunk in Chunk.objects.filter(project=project, uid__in=subjects).defer("comment")
    }
    numbers = {event.facts["revision"] for event in events if event.subject}
    stored = Revision.objects.filter(chunk__in=chunks.values(), number__in=numbers).defer("folded")
    revisions = {(each.chunk_id, each.number): each for each in stored}
    found = [Entry(event, chunks.get(event.subject)) for event in events]
    for entry in found:
        entry.revision = revisions.get((entry.chunk.pk, entry.event.facts["revision"])) if entry.chunk else None
    return _with_outcomes(project, found)


def history_of(chunk: Chunk, events: Sequence[Event]) -> list[Entry]:
    return _with_outcomes(chunk.project, [Entry(event, chunk) for event in events])


def _with_outcomes(project: Project, found: list[Entry]) -> list[Entry]:
    decided = [entry for entry in found if entry.event.action in ACTION.values()]
    # From the log rather than the decisions, which go when their chunk is erased.
    undoings = project.events.filter(action="chunk.undone", subject__in={entry.event.subject for entry in decided})
    undone = {event.facts["data"]["decision"] for event in undoings}
    decisions = defaultdict(list)
    for each in Decision.objects.filter(chunk__in={entry.chunk.pk for entry in decided if entry.chunk}).order_by("seq"):
        decisions[each.chunk_id].append(each)
    for entry in decided:
        seq = entry.event.seq
        entry.is_undone = seq in undone
        if entry.chunk and entry.event.action == ACTION[Verdict.APPROVE]:
            so_far = [
                each for each in decisions[entry.chunk.pk] if each.seq == seq or (each.seq < seq and not each.undone)
            ]
            entry.approved_with = [name for name in approvers(so_far) if name != entry.event.actor]
    return found
