"""How review is going: the backlog, the wait, and what becomes of each agent's and model's work."""

from collections import Counter, defaultdict
from datetime import date, datetime, time, timedelta
from statistics import median
from typing import Any

from django.utils import timezone

from memory_site.lib.api.serializers import Count, Query
from projects.actor import Actor
from projects.tallies import counts_of
from reviews.models import Chunk, Status

MOST_ROWS = 50


class InsightsQuery(Query):
    days = Count(2, max_value=366, default=30)


def insights(actor: Actor, days: int) -> dict[str, Any]:
    """Each chunk counts once, as it stands now. What reviewers wrote and approved themselves is left out."""
    actor.must_be_person()
    now = timezone.now()
    dates = [now.date() - timedelta(days=back) for back in range(days)]
    waiting = counts_of(Chunk, [actor.project], by="subpart", part=Status.PENDING)
    opened = Counter({date.fromisoformat(day): count for day, count in waiting.items()})
    backlog = opened.total()
    waits: dict[date, list[float]] = defaultdict(list)
    groups: dict[str, dict[str, list[Any]]] = {"agents": defaultdict(list), "models": defaultdict(list)}
    start = datetime.combine(dates[-1], time(), now.tzinfo)
    decided = Chunk.objects.filter(project=actor.project, reviewed_at__gte=start, waited__isnull=False)
    rows: Any = decided.values_list(
        "reviewed_at", "waited", "status", "latest__is_edit", "agent", "submitted__run__artifact__model"
    )
    for reviewed, wait, status, edited, agent, model in rows.iterator():
        opened[(reviewed - timedelta(seconds=wait)).date()] += 1
        waits[reviewed.date()].append(wait)
        for group, name in [("agents", agent), ("models", model)]:
            groups[group][str(name or "not named")[:100]].append((status == Status.APPROVED, edited, wait))
    series = []
    for each in dates:
        wait_then = median(waits[each]) if waits[each] else None
        series.append({"day": each, "backlog": backlog, "decided": len(waits[each]), "median_seconds": wait_then})
        backlog += len(waits[each]) - opened[each]
    return {"days": series[::-1], **{group: _rates(outcomes) for group, outcomes in groups.items()}}


def _rates(outcomes: dict[str, list[Any]]) -> list[dict[str, Any]]:
    return [
        {
            "name": name,
            "decided": len(rows),
            "approval_rate": sum(approved for approved, _, _ in rows) / len(rows),
            "edit_rate": sum(approved and edited for approved, edited, _ in rows) / len(rows),
            "median_seconds": median(wait for _, _, wait in rows),
        }
        for name, rows in sorted(outcomes.items(), key=lambda item: -len(item[1]))[:MOST_ROWS]
    ]
