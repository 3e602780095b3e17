"""What a reviewer last did, which Undo would take back."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import timedelta

from django.db.models import Exists, OuterRef
from django.utils import timezone

from reviews.actions.bulk import made_with
from reviews.changes import title_of
from reviews.models import Decision, Verdict
from reviews.models.decisions import OUTCOME

UNDO_OFFERED_FOR = timedelta(minutes=30)


@dataclass(frozen=True)
class LastAction:
    decision: Decision
    chunks: int

    @property
    def outcome(self) -> str:
        return "awaiting others" if self.decision.verdict == Verdict.ENDORSE else OUTCOME[self.decision.verdict]

    @property
    def subject(self) -> str:
        chunk = self.decision.chunk
        if self.chunks > 1:
            return f"{self.chunks:,} chunks"
        return chunk.label or title_of(chunk.kind, self.decision.revision.content)


def last_action(reviewer: str, projects: Iterable[int]) -> LastAction | None:
    mine = Decision.objects.filter(reviewer=reviewer, undone=False, chunk__project__in=projects)
    later = Decision.objects.filter(chunk=OuterRef("chunk"), undone=False, seq__gt=OuterRef("seq"))
    mine = mine.filter(~Exists(later), chunk__memory__superseded_by=None).exclude(verdict=Verdict.FLAG)
    recent = mine.filter(created_at__gt=timezone.now() - UNDO_OFFERED_FOR)
    last = recent.select_related("chunk__project", "revision").order_by("created_at", "id").last()
    return LastAction(last, made_with(last).values("chunk").distinct().count()) if last else None
