"""Workflows, drawn left to right in the order they run."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from memory_site.lib.api.paging import DEFAULT_SIZE
from memory_site.lib.api.serializers import QuerySerializer, TextField
from memory_site.lib.forms import page_query
from memory_site.lib.types import Values
from projects.actions.history import delete_history
from projects.actor import Actor
from projects.views.access import project_page
from projects.workflows import Workflow, page_of_workflows

MAX_DRAWN = 300
MAX_EDGES = 2_000
WIDTH, HEIGHT, GAP_X, GAP_Y, MARGIN = 150, 46, 44, 18, 16


class Browse(QuerySerializer):
    name = TextField()
    cursor = TextField()


@project_page
def workflows(request: HttpRequest, actor: Actor) -> HttpResponse:
    query = page_query(request, Browse)
    if "name" in query:
        return _show(request, Workflow.load(actor.project, query["name"]))
    rows, cursor = page_of_workflows(actor.project, query.get("cursor"), DEFAULT_SIZE)
    return render(request, "workflows/list.html", {"workflows": rows, "cursor": cursor})


@project_page
def node(request: HttpRequest, actor: Actor, pk: int) -> HttpResponse:
    row = get_object_or_404(actor.project.workflow_nodes, pk=pk)
    return _show(request, Workflow.load(actor.project, row.workflow), node=row)


@project_page
@require_POST
def delete(request: HttpRequest, actor: Actor, pk: int) -> HttpResponse:
    """Delete the whole workflow that the node is in."""
    name = get_object_or_404(actor.project.workflow_nodes, pk=pk).workflow
    delete_history(actor=actor, rows=actor.project.workflow_nodes.filter(workflow=name))
    messages.success(request, "Deleted the workflow.")
    return redirect("workflows", actor.project.slug)


def _show(request: HttpRequest, workflow: Workflow, **context: object) -> HttpResponse:
    steps = {name: number for number, name in enumerate(workflow.to_run, 1)}
    context |= {"workflow": workflow, "rows": [(each, steps.get(each.node)) for each in workflow.in_order[:1_000]]}
    if len(workflow.nodes) <= MAX_DRAWN and sum(len(each.dependencies) for each in workflow.nodes) <= MAX_EDGES:
        context["graph"] = _draw(workflow, steps)
    return render(request, "workflows/detail.html", context)


def _draw(workflow: Workflow, steps: dict[str, int]) -> Values:
    boxes: dict[str, Values] = {}
    edges = []
    for column, layer in enumerate(workflow.layers):
        parents = {each.node: [boxes[name] for name in each.dependencies if name in boxes] for each in layer}
        # Level with what it depends on, so that few edges cross.
        layer.sort(key=lambda each: sum(box["y"] for box in parents[each.node]) / max(len(parents[each.node]), 1))
        for row, each in enumerate(layer):
            x, y = MARGIN + column * (WIDTH + GAP_X), MARGIN + row * (HEIGHT + GAP_Y)
            boxes[each.node] = {"node": each, "x": x, "y": y, "step": steps.get(each.node)}
            edges += [_edge(box, boxes[each.node]) for box in parents[each.node]]
    width, height = (max(box[axis] for box in boxes.values()) + MARGIN for axis in "xy")
    return {"boxes": boxes.values(), "edges": edges, "width": width + WIDTH, "height": height + HEIGHT + GAP_Y}


def _edge(start: Values, end: Values) -> str:
    x1, y1, x2, y2 = start["x"] + WIDTH, start["y"] + HEIGHT // 2, end["x"], end["y"] + HEIGHT // 2
    if x2 - x1 <= GAP_X:
        return f"M{x1} {y1}C{x1 + GAP_X // 2} {y1} {x2 - GAP_X // 2} {y2} {x2} {y2}"
    lane, half = y1 + (HEIGHT + GAP_Y) // 2, GAP_X // 2  # a long edge runs between the rows, not under boxes
    return (
        f"M{x1} {y1}C{x1 + half} {y1} {x1 + half} {lane} {x1 + GAP_X} {lane}"
        f"H{x2 - GAP_X}C{x2 - half} {lane} {x2 - half} {y2} {x2} {y2}"
    )
