"""How review is going: the backlog, the wait, and what becomes of each agent's and model's work."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from statistics import median
from typing import Any, TypedDict

from django.db.models import JSONField
from django.db.models.fields.json import KeyTextTransform
from django.db.models.functions import Cast
from django.utils import timezone

from memory_site.lib.api.serializers import CountField, QuerySerializer
from memory_site.lib.types import JSON
from projects.actor import Actor, name_of
from projects.models import Project
from projects.tallies import counts_of
from reviews.models import Chunk, Decision, Revision, Status, Verdict
from reviews.models.decisions import OUTCOME

MAX_ROWS = 50


class InsightsQuery(QuerySerializer):
    days = CountField(2, max_value=366, default=30)


class Rates(TypedDict):
    name: str
    decided: int
    approval_rate: float
    edit_rate: float
    median_seconds: float


@dataclass
class Judged:
    """One submission that people have decided on."""

    agent: str
    model: JSON
    submitted_at: datetime
    first_decided_at: datetime
    last_decided_at: datetime
    is_approved: bool = False
    is_edited: bool = False

    @property
    def wait(self) -> float:
        return max(0, (self.first_decided_at - self.submitted_at).total_seconds())


def insights(actor: Actor, days: int) -> dict[str, Any]:
    """Count each submission by the decision that stands on it. What reviewers wrote themselves is left out."""
    actor.must_be_person()
    now = timezone.now()
    dates = [now.date() - timedelta(days=back) for back in range(days)]
    waiting = counts_of(Chunk, [actor.project], by="subpart", part=Status.PENDING)
    opened = Counter({date.fromisoformat(day): count for day, count in waiting.items() if day})
    backlog = opened.total()
    waits: dict[date, list[float]] = defaultdict(list)
    groups: dict[str, dict[str, list[Judged]]] = {"agents": defaultdict(list), "models": defaultdict(list)}
    start = datetime.combine(dates[-1], time(), now.tzinfo)
    for each in _judged(actor.project, start):
        opened[each.submitted_at.date()] += 1
        waits[each.first_decided_at.date()].append(each.wait)
        if each.last_decided_at >= start:
            for group, name in [("agents", each.agent), ("models", each.model)]:
                groups[group][str(name or "not named")[:100]].append(each)
    series = []
    for day in dates:
        wait_then = median(waits[day]) if waits[day] else None
        series.append({"day": day, "backlog": backlog, "decided": len(waits[day]), "median_seconds": wait_then})
        backlog += len(waits[day]) - opened[day]
    return {"days": series[::-1], **{group: _rates(outcomes) for group, outcomes in groups.items()}}


def _judged(project: Project, start: datetime) -> Iterable[Judged]:
    """Return the decided submissions of every chunk that may have had a decision since the start."""
    chunks = Chunk.objects.filter(project=project)
    decided = chunks.filter(reviewed_at__gte=start, waited__isnull=False).values("id")
    revised = chunks.filter(updated_at__gte=start, revision_count__gt=1).values("id")
    ids = decided.union(revised)
    submissions: dict[int, list[Any]] = defaultdict(list)
    revisions = Revision.objects.filter(chunk__in=ids, is_edit=False).order_by("chunk", "number")
    model = KeyTextTransform("model", Cast("run__artifact", JSONField()))  # the column is text
    columns = ["chunk", "number", "author", "created_at", "chunk__agent", "model"]
    for row in revisions.annotate(model=model).values_list(*columns, named=True).iterator():
        submissions[row.chunk].append(row)
    judged: dict[tuple[int, int], Judged] = {}
    decisions = Decision.objects.filter(chunk__in=ids, undone=False, verdict__in=OUTCOME).order_by("seq")
    rows = decisions.values_list("chunk", "revision__number", "verdict", "reviewer", "created_at")
    for pk, number, verdict, reviewer, at in rows.iterator():
        sent = next(row for row in reversed(submissions[pk]) if row.number <= number)
        if reviewer == sent.author and reviewer.startswith("user:"):
            continue
        # The chunk's `agent` is the name that its last submitter gave.
        agent = sent.chunk__agent if sent.author == submissions[pk][-1].author else name_of(sent.author)
        each = judged.setdefault((pk, sent.number), Judged(agent, sent.model, sent.created_at, at, at))
        each.last_decided_at, each.is_approved = at, verdict == Verdict.APPROVE
        each.is_edited = each.is_approved and number != sent.number
    return judged.values()


def _rates(groups: dict[str, list[Judged]]) -> list[Rates]:
    return [
        {
            "name": name,
            "decided": len(rows),
            "approval_rate": sum(each.is_approved for each in rows) / len(rows),
            "edit_rate": sum(each.is_edited for each in rows) / len(rows),
            "median_seconds": median(each.wait for each in rows),
        }
        for name, rows in sorted(groups.items(), key=lambda item: -len(item[1]))[:MAX_ROWS]
    ]
