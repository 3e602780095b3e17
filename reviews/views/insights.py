from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from memory_site.lib.forms import page_query
from projects.actor import Actor
from projects.views.access import project_page
from reviews.exports import download
from reviews.insights import InsightsQuery, insights

WIDTH, HEIGHT = 600, 100


@project_page
def charts(request: HttpRequest, actor: Actor) -> HttpResponse:
    report = insights(actor, **page_query(request, InsightsQuery))
    for row in [*report["days"], *report["agents"], *report["models"]]:
        row["wait"] = _duration(row["median_seconds"] or 0)
    bars = [
        _bars("Backlog at the end of each day", report["days"], "backlog", "backlog"),
        _bars("Median time to a decision", report["days"], "median_seconds", "wait"),
    ]
    tables = {"Agent": report["agents"], "Model": report["models"]}
    return render(request, "queue/insights.html", {"charts": bars, "tables": tables, "days": report["days"]})


@project_page
def export(request: HttpRequest, actor: Actor, name: str) -> Any:
    return download(actor, name)


def _bars(title: str, days: list[dict[str, Any]], value: str, label: str) -> dict[str, Any]:
    peak, step = max(days, key=lambda day: day[value] or 0), WIDTH / len(days)
    heights = [HEIGHT * (day[value] or 0) / (peak[value] or 1) for day in days]
    bars = [
        {"x": at * step, "y": HEIGHT - height, "height": height, "day": day["day"], "label": day[label]}
        for at, (day, height) in enumerate(zip(days, heights, strict=True))
    ]
    return {"title": title, "peak": peak[label], "width": step * 0.8, "bars": [bar for bar in bars if bar["height"]]}


def _duration(seconds: float) -> str:
    units = [(86_400, "days"), (3_600, "h"), (60, "min")]
    size, unit = next(((size, unit) for size, unit in units if seconds >= 2 * size), (1, "s"))
    return "under 1 s" if 0 < seconds < 1 else f"{seconds / size:.0f} {unit}"
