from datetime import timedelta
from typing import Any

from django.db.models import Avg, Count, Q, QuerySet, Sum
from django.utils import timezone

from learners.models import Cost

DEFAULT_DAYS = 30


def cost_totals(costs: QuerySet[Cost], days: int = DEFAULT_DAYS) -> dict[str, Any]:
    """Total the costs of the last `days` days, in all and by architecture."""
    costs = costs.filter(timestamp__gt=timezone.now() - timedelta(days=days))
    sums = {
        "calls": Count("id"),
        "total_input_tokens": Sum("input_tokens", default=0),
        "total_output_tokens": Sum("output_tokens", default=0),
        "average_latency_ms": Avg("latency_ms"),
    }
    sessions = costs.filter(~Q(session_id="")).values("learner", "session_id").distinct().count()
    by_architecture = list(costs.values("architecture").annotate(**sums).order_by("architecture"))
    return costs.aggregate(**sums) | {"days": days, "sessions": sessions, "by_architecture": by_architecture}
