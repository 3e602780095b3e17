from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render

from memory_site.lib.forms import page_query
from projects.actor import Actor
from projects.views.access import project_page
from reviews.exports import download
from reviews.insights import InsightsQuery, insights
from reviews.views.charts import Point, bar_chart, duration_chart


@project_page
def charts(request: HttpRequest, actor: Actor) -> HttpResponse:
    report = insights(actor, **page_query(request, InsightsQuery))
    for row in [*report["days"], *report["agents"], *report["models"]]:
        row["wait"] = _duration(row["median_seconds"] or 0)
    backlog = [Point(day["day"], day["backlog"], f"{day['backlog']:,}") for day in report["days"]]
    waits = [Point(day["day"], day["median_seconds"] or 0, day["wait"]) for day in report["days"]]
    bars = [
        bar_chart("Backlog at the end of each day", backlog, "Chunks waiting"),
        duration_chart("Median time to a decision", waits),
    ]
    tables = {"Agent": report["agents"], "Model": report["models"]}
    return render(request, "queue/insights.html", {"charts": bars, "tables": tables, "days": report["days"]})


@project_page
def export(request: HttpRequest, actor: Actor, name: str) -> HttpResponseBase:
    return download(actor, name)


def _duration(seconds: float) -> str:
    units = [(86_400, "days"), (3_600, "h"), (60, "min")]
    size, unit = next(((size, unit) for size, unit in units if seconds >= 2 * size), (1, "s"))
    if unit == "days":  # half a day shows on the chart
        return f"{round(seconds / size, 1):g} days"
    return "under 1 s" if 0 < seconds < 1 else f"{seconds / size:.0f} {unit}"
