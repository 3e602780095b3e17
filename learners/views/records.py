"""Listing, correcting and deleting any of a learner's records."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from learners.actions.records import change_record, delete_record
from learners.forms import LevelForm, corrections, record_form
from learners.kinds import RECORD_KINDS, RecordKind
from learners.models import ConceptState
from learners.roster import visible_records
from learners.views.learner import learner_or_404
from memory_site.lib.api.paging import page_of
from memory_site.lib.api.serializers import IdField, QuerySerializer
from memory_site.lib.editing import must_not_overwrite
from memory_site.lib.errors import Invalid, NotFound
from memory_site.lib.forms import page_query, refusals_shown_on
from projects.actor import Actor
from projects.views.access import posted, project_page


class Browse(QuerySerializer):
    cursor = IdField()


def _kind(name: str) -> RecordKind:
    if name not in RECORD_KINDS:
        raise NotFound()
    return RECORD_KINDS[name]


@project_page
def listing(request: HttpRequest, actor: Actor, pk: int, records: str) -> HttpResponse:
    learner, kind = learner_or_404(actor, pk), _kind(records)
    rows = kind.with_concepts(kind.model.objects.filter(learner=learner))
    page, cursor = page_of(rows, cursor=page_query(request, Browse).get("cursor"), order="newest")
    context = {"learner": learner, "records": records, "kinds": RECORD_KINDS, "cursor": cursor}
    return render(request, "learners/records.html", context | {"rows": [(row, kind.summary(row)) for row in page]})


@project_page
def correct(request: HttpRequest, actor: Actor, records: str, pk: int) -> HttpResponse:
    kind = _kind(records)
    row: Any = get_object_or_404(visible_records(actor, kind.model), pk=pk)
    actor.must_review()
    form = record_form(kind)(posted(request), instance=row)
    if form.is_valid():
        with refusals_shown_on(form):
            change_record(actor=actor, kind=kind, pk=pk, changes=corrections(kind, form))
            messages.success(request, "Corrected." if form.has_changed() else "Nothing was changed.")
            return redirect("learner", actor.project.slug, row.learner_id)
    context = {"learner": row.learner, "records": records, "row": row, "summary": kind.summary(row), "form": form}
    return render(request, "learners/correct.html", context)


@project_page
@require_POST
def delete(request: HttpRequest, actor: Actor, records: str, pk: int) -> HttpResponse:
    row: Any = get_object_or_404(visible_records(actor, _kind(records).model), pk=pk)
    delete_record(actor=actor, kind=_kind(records), pk=pk)
    messages.success(request, "Deleted.")
    return redirect("learner", actor.project.slug, row.learner_id)


@project_page
@require_POST
def state_level(request: HttpRequest, actor: Actor, pk: int) -> HttpResponse:
    """A teacher states a level, or clears theirs."""
    form = LevelForm(request.POST)
    if not form.is_valid():
        raise Invalid("There is no such level.", field="level")
    actor.must_review()
    level = form.cleaned_data["level"]
    with actor.project.writing():
        state = get_object_or_404(visible_records(actor, ConceptState), pk=pk)
        must_not_overwrite(state.teacher_level, request.POST.get("shown"), level)
        change_record(actor=actor, kind=RECORD_KINDS["concept-states"], pk=pk, changes={"level": level})
    messages.success(request, f"Your level for {state.display_name} is {level or 'cleared'}.")
    return redirect("learner", actor.project.slug, state.learner_id)
