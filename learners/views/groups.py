"""A group at a glance: who knows what, and who needs attention."""

from collections import Counter, defaultdict
from datetime import timedelta
from typing import Any

from django.db.models import OuterRef, Q, QuerySet, Subquery
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone

from learners.actions.learners import describe_learners
from learners.forms import NewLearnerForm
from learners.inputs import LearnerInputSerializer
from learners.models import Concept, ConceptState, GroupMembership, Level, Session
from learners.roster import visible_learners
from memory_site.lib.api.paging import page_of
from memory_site.lib.api.serializers import IdField, QuerySerializer, TextField, validated
from memory_site.lib.forms import page_query, refusals_shown_on
from memory_site.lib.types import Values
from projects.actor import Actor
from projects.views.access import posted, project_page

MAX_LEARNERS = 40
MAX_CONCEPTS = 24
STUCK_BELOW, STUCK_AFTER = 0.45, 3
MANY_DUE = 3
QUIET_FOR = timedelta(days=14)


class Browse(QuerySerializer):
    group = TextField()
    q = TextField()
    cursor = IdField()


@project_page
def heat_map(request: HttpRequest, actor: Actor) -> HttpResponse:
    form = NewLearnerForm(posted(request))
    if form.is_bound:
        actor.must_review()
    if form.is_valid():
        with refusals_shown_on(form):
            given = {name: value for name, value in form.cleaned_data.items() if value}
            [(learner, _)] = describe_learners(actor=actor, items=[validated(LearnerInputSerializer, given)])
            return redirect("learner", actor.project.slug, learner.pk)
    query = page_query(request, Browse)
    learners, cursor = page_of(_learners(actor, query), limit=MAX_LEARNERS, cursor=query.get("cursor"))
    learners.sort(key=lambda learner: learner.display_name.casefold())
    states: dict[int, dict[int, ConceptState]] = defaultdict(dict)
    for state in ConceptState.objects.filter(learner__in=learners):
        states[state.learner_id][state.concept_id] = state
    studied = Counter(concept for own in states.values() for concept in own)
    concepts = Concept.objects.defer("ease").in_bulk(studied)
    columns = sorted(pk for pk, _ in studied.most_common(MAX_CONCEPTS))
    groups = GroupMembership.objects.filter(project=actor.project).order_by("name").values_list("name", flat=True)
    context = {
        "query": query,
        "form": form,
        "cursor": cursor,
        "groups": actor.groups or groups.distinct()[:100],
        "levels": Level.values,
        "concepts": [concepts[pk] for pk in columns],
        "more_concepts": len(studied) - len(columns),
        "rows": [(learner, [states[learner.pk].get(pk) for pk in columns]) for learner in learners],
        "attention": [(each, reasons) for each in learners if (reasons := _concerns(each, states[each.pk], concepts))],
    }
    return render(request, "learners/heat_map.html", context)


def _learners(actor: Actor, query: Values) -> QuerySet:
    learners = visible_learners(actor)
    if "group" in query:
        learners = learners.filter(memberships__project=actor.project, memberships__name=query["group"])
    if "q" in query:
        learners = learners.filter(Q(name__icontains=query["q"]) | Q(key__icontains=query["q"]))
    last = Session.objects.filter(learner=OuterRef("pk")).order_by("-timestamp", "-id")
    return learners.annotate(engagement=Subquery(last.values("engagement_level")[:1]))


def _concerns(learner: Any, states: dict[int, ConceptState], concepts: dict[int, Concept]) -> list[str]:
    stuck = [pk for pk, state in states.items() if state.attempts >= STUCK_AFTER and (state.mastery or 0) < STUCK_BELOW]
    due = sum(bool(state.due_at and state.due_at < timezone.now() - QUIET_FOR) for state in states.values())
    quiet = timezone.now() - (learner.last_active or timezone.now())
    concerns = {
        f"stuck on {', '.join(concepts[pk].display_name for pk in stuck[:3])}": stuck,
        f"{learner.engagement} in the last session": learner.engagement in ("struggling", "disengaged"),
        f"{due} concepts overdue for review": due >= MANY_DUE,
        f"nothing for {quiet.days} days": quiet > QUIET_FOR,
    }
    return [concern for concern, applies in concerns.items() if applies]
