"""One learner, as their teacher sees them."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from learners import models
from learners.actions.erase import erase_learner
from learners.actions.learners import describe_learners
from learners.context import build_learner_context
from learners.costs import cost_totals
from learners.export import export_learner
from learners.forms import ChangeLearnerForm
from learners.inputs import LearnerInputSerializer
from learners.recall import search_episodes
from learners.roster import visible_learners
from learners.tracker import Tracker
from learners.views.charts import concept_map, curve
from memory_site.lib import limits
from memory_site.lib.api.serializers import CountField, QuerySerializer, TextField, validated
from memory_site.lib.forms import page_query, refusals_shown_on
from projects.actor import Actor
from projects.context import DEFAULT_TOKENS
from projects.search.query import Question
from projects.views.access import posted, project_page

MAX_CONCEPTS = 30
MAX_CURVES = 6
MAX_LISTED = 12


class Asking(QuerySerializer):
    q = TextField(limits.MAX_QUERY_LENGTH, default="")
    max_tokens = CountField(0, 10**7, default=DEFAULT_TOKENS)


def learner_or_404(actor: Actor, pk: int) -> models.Learner:
    return get_object_or_404(visible_learners(actor), pk=pk)


@project_page
def show(request: HttpRequest, actor: Actor, pk: int) -> HttpResponse:
    learner, q = learner_or_404(actor, pk), page_query(request, Asking)["q"].strip()

    def latest(model: Any, order: str, limit: int = MAX_LISTED, **filters: object) -> Any:
        return model.objects.filter(learner=learner, **filters).order_by(order, "-id")[:limit]

    states = list(
        latest(models.ConceptState, "-updated_at", MAX_CONCEPTS).select_related("concept").prefetch_related("entries")
    )
    tracker = Tracker(actor.project)
    for state in states:
        state.learner = learner
    if q:
        timeline = [hit.row for hit in search_episodes(actor.project, learner, Question(q), MAX_LISTED)]
    else:
        moments = [*latest(models.Episode, "-timestamp"), *latest(models.Session, "-timestamp")]
        timeline = sorted(moments, key=lambda row: row.timestamp, reverse=True)[:MAX_LISTED]
    context = {
        "learner": learner,
        "q": q,
        "levels": models.Level.values,
        "states": sorted(states, key=lambda state: state.concept_id),
        "curves": [curve(tracker, state) for state in [each for each in states if each.attempts][:MAX_CURVES]],
        "map": concept_map(states, list(latest(models.Connection, "-strength", MAX_CONCEPTS))),
        "timeline": timeline,
        "threads": latest(models.Thread, "-last_touched", status="active").prefetch_related("entries"),
        "definitions": latest(models.Definition, "-updated_at").prefetch_related("entries"),
        "preferences": latest(models.Preferences, "id").first(),
        "milestones": latest(models.Milestone, "-achieved_at"),
        "costs": cost_totals(models.Cost.objects.filter(learner=learner)),
    }
    return render(request, "learners/learner.html", context)


@project_page
def context(request: HttpRequest, actor: Actor, pk: int) -> HttpResponse:
    learner, query = learner_or_404(actor, pk), page_query(request, Asking)
    built = build_learner_context(actor, learner, query=query["q"], max_tokens=query["max_tokens"])
    return render(request, "learners/context.html", {"learner": learner, "query": query, "prompt": built.prompt})


@project_page
def manage(request: HttpRequest, actor: Actor, pk: int) -> HttpResponse:
    learner = learner_or_404(actor, pk)
    actor.must_review()
    form = ChangeLearnerForm(posted(request), initial={"name": learner.name, "groups": learner.group_names})
    if form.is_valid():
        with refusals_shown_on(form):
            changes = {name: form.cleaned_data[name] for name in form.changed_data}
            describe_learners(
                actor=actor, items=[validated(LearnerInputSerializer, {"learner": learner.key} | changes)]
            )
            messages.success(request, "Saved.")
            return redirect("learners", actor.project.slug)
    return render(request, "learners/manage.html", {"learner": learner, "form": form})


@project_page
def export(request: HttpRequest, actor: Actor, pk: int) -> HttpResponse:
    headers = {"Content-Disposition": f'attachment; filename="learner-{pk}.json"'}
    return JsonResponse(export_learner(learner_or_404(actor, pk)), json_dumps_params={"indent": 2}, headers=headers)


@project_page
@require_POST
def erase(request: HttpRequest, actor: Actor, pk: int) -> HttpResponse:
    erase_learner(actor=actor, learner=learner_or_404(actor, pk))
    messages.success(request, "The learner is erased, and the shared model has been retrained without them.")
    return redirect("learners", actor.project.slug)
