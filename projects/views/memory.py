"""Browsing, searching and writing notes, snippets and fixes."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from memory_site.lib import limits
from memory_site.lib.api.paging import fetched_if_few, page_of
from memory_site.lib.api.serializers import AnyCaseChoiceField, IdField, QuerySerializer, TextField
from memory_site.lib.database import snapshot
from memory_site.lib.errors import NotFound
from memory_site.lib.forms import page_query, refusals_shown_on
from memory_site.lib.render.hidden import has_hidden
from projects.actions.memory import add_memories, change_memory, erase_memories, revoke_memories
from projects.actor import Actor
from projects.forms import MEMORY_FORMS, RevokeForm, ShownForm, initial_values
from projects.gate import Shown, gate
from projects.models import Kind, Memory, MemoryStatus, Project
from projects.models.memory import STATES
from projects.search.memory import count_awaiting_review, search_in_states, search_memory
from projects.search.query import Question
from projects.search.vectors import search_mode
from projects.views.access import posted, project_page
from projects.visibility import linked_ids, shared_memories, visible_memories

MAX_RESULTS = 30
ANY = "any_status"


class Browse(QuerySerializer):
    q = TextField(limits.MAX_QUERY_LENGTH)
    kind = AnyCaseChoiceField(Kind.values)
    status = AnyCaseChoiceField([*STATES, ANY], default=MemoryStatus.APPROVED)
    cursor = IdField()


@project_page
def browse(request: HttpRequest, actor: Actor) -> HttpResponse:
    query = page_query(request, Browse)
    kinds = [query["kind"]] if "kind" in query else Kind.values
    states = STATES if query["status"] == ANY else [query["status"]]
    context: dict[str, Any] = {"query": query, "kinds": Kind.values, "states": [*STATES, ANY]}
    if query.get("q", "").strip():
        question = Question(query["q"])
        if states == [MemoryStatus.APPROVED]:
            hits = search_memory(actor.project, question, kinds, MAX_RESULTS)
            context["awaiting"] = count_awaiting_review(actor, question, kinds)
        else:
            hits = search_in_states(actor, question, kinds, states, MAX_RESULTS)
        context |= {"memories": [hit.row for hit in hits], "mode": search_mode()}
    else:
        rows = visible_memories(actor).filter(kind__in=kinds)
        rows = rows if query["status"] == ANY else rows.in_state(query["status"])
        context["memories"], context["cursor"] = page_of(
            fetched_if_few(rows), cursor=query.get("cursor"), order="newest"
        )
    return render(request, "memory/list.html", context)


@project_page
def show(request: HttpRequest, actor: Actor, pk: int) -> HttpResponse:
    return _show(request, actor, pk)


def _show(request: HttpRequest, actor: Actor, pk: int, status: int = 200, **typed: Any) -> HttpResponse:
    memory = get_object_or_404(visible_memories(actor) | shared_memories(actor), pk=pk)
    ids = linked_ids(actor, [memory])
    context = {
        "memory": memory,
        "shared": memory.project_id != actor.project.pk,
        "review": gate().reviews(actor, [memory])[memory.pk],
        "as_of": actor.project.event_count,
        "approvers": gate().approvers(memory) if memory.reviewed else [],
        "supersedes": ids.get(memory.supersedes),
        "superseded_by": ids.get(memory.superseded_by),
        "is_replaced": gate().is_replaced(actor, memory),
    }
    return render(request, "memory/detail.html", context | typed, status=status)


@project_page
def add(request: HttpRequest, actor: Actor, kind: str) -> HttpResponse:
    actor.must_review()
    if kind not in MEMORY_FORMS:
        raise NotFound()
    form = MEMORY_FORMS[kind](posted(request))
    if (item := form.changes()) is not None:
        with refusals_shown_on(form):
            [outcome] = add_memories(actor=actor, kind=kind, items=[item])
            memory = outcome.memory
            if outcome.created:
                _say_what_follows(request, actor, "Added.", memory)
            elif outcome.changed:
                _say_what_follows(request, actor, f"This text was in {memory}, which now has your settings.", memory)
            else:
                messages.info(
                    request, f"This {kind} was here already, and is {memory.state.replace('_', ' ')}. {outcome.reason}"
                )
            return redirect("memory", actor.project.slug, memory.pk)
    return render(request, "memory/form.html", {"form": form, "kind": kind})


@project_page
def edit(request: HttpRequest, actor: Actor, pk: int) -> HttpResponse:
    actor.must_review()
    with snapshot():  # if this is refused, the next page vouches for exactly this state
        as_of = Project.objects.values_list("event_count", flat=True).get(pk=actor.project.pk)
        memory = get_object_or_404(visible_memories(actor), pk=pk)
        review = gate().reviews(actor, [memory])[pk]
    form = MEMORY_FORMS[memory.kind](posted(request), initial=initial_values(actor, memory.content))
    if form.is_bound:
        changes, state = form.changes(), ShownForm(request.POST)
        with refusals_shown_on(form):
            shown = state.shown if state.is_valid() else Shown(0, 0)
            gate().must_be_as_shown(actor, memory, shown)
            if changes is not None:
                outcome = change_memory(actor=actor, memory=memory, changes=changes, shown=shown)
                if outcome.changed:
                    _say_what_follows(request, actor, "Saved.", outcome.memory)
                else:
                    messages.info(request, "Nothing was changed.")
                return redirect("memory", actor.project.slug, pk)
    context = {"form": form, "kind": memory.kind, "memory": memory, "review": review, "as_of": as_of}
    return render(request, "memory/form.html", context | {"has_hidden": has_hidden(memory.full_text)})


def _say_what_follows(request: HttpRequest, actor: Actor, done: str, memory: Memory) -> None:
    if gate().reviews(actor, [memory])[memory.pk].status == MemoryStatus.PENDING:
        messages.info(request, f"{done} It waits in the queue until enough people have approved it.")
    elif memory.has_expired:
        messages.warning(request, f"{done} Its expiry has passed, so agents are not given it.")
    else:
        messages.success(request, f"{done} Agents can now recall this {memory.kind}.")


@project_page
@require_POST
def revoke(request: HttpRequest, actor: Actor, pk: int) -> HttpResponse:
    actor.must_review()
    memory, form = get_object_or_404(visible_memories(actor), pk=pk), RevokeForm(request.POST)
    if form.is_valid():
        with refusals_shown_on(form):
            revoke_memories(
                actor=actor, memories=[memory], comment=form.cleaned_data["comment"], shown={pk: form.shown}
            )
            messages.success(request, "Revoked. Agents are no longer given it.")
            return redirect("memory", actor.project.slug, pk)
    messages.error(
        request, " ".join(["Not revoked.", *(str(error) for errors in form.errors.values() for error in errors)])
    )
    with snapshot():
        return _show(
            request, Actor.of_user(request.user, pk=actor.project.pk), pk, 409, comment=form["comment"].value()
        )


@project_page
@require_POST
def erase(request: HttpRequest, actor: Actor, pk: int) -> HttpResponse:
    memory = get_object_or_404(visible_memories(actor), pk=pk)
    replaced = list(
        visible_memories(actor).filter(kind__in=Kind.values, status=MemoryStatus.SUPERSEDED, superseded_by=memory.uid)
    )
    erase_memories(actor=actor, ids=[pk])
    messages.success(
        request,
        " ".join([f"Erased {memory}.", *(f"The {each} that it replaced stays out of use." for each in replaced)]),
    )
    return redirect("memories", actor.project.slug)
