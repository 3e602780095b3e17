from datetime import timedelta

from django.utils import timezone

from memory_site.server.sample import create_sample_project
from projects.actor import Actor
from projects.models import Project
from reviews.insights import insights


def test_the_sample_has_weeks_of_history_in_order_and_its_pending_work(project):
    create_sample_project()
    sample, now = Project.objects.get(slug="sample"), timezone.now()
    times = list(sample.events.order_by("seq").values_list("created_at", flat=True))
    assert times == sorted(times)
    assert (times[0], True, True) == (sample.created_at, times[1] < now - timedelta(weeks=3), times[-1] < now)
    pending = [chunk.label or chunk.kind for chunk in sample.chunks.filter(status="pending").order_by("id")]
    assert pending == ["busiest-stations", "note", "rain-effect", "fix", "snippet", "note", "summary"]
    report = insights(Actor.operator(sample), 30)
    assert sum(day["decided"] > 0 for day in report["days"]) > 15
    assert min(len(report["agents"]), len(report["models"])) >= 3
    assert any(row["edit_rate"] and row["approval_rate"] < 1 for row in report["models"])
