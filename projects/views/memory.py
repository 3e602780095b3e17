"""Browsing, searching and writing notes, snippets and fixes."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from memory_site.lib import limits
from memory_site.lib.api.paging import fetched_if_few, page_of
from memory_site.lib.api.serializers import AnyCaseChoiceField, IdField, QuerySerializer, TextField
from memory_site.lib.database import snapshot
from memory_site.lib.errors import Conflict, NotFound
from memory_site.lib.forms import page_query, refusals_shown_on
from memory_site.lib.types import Values
from projects.actions.memory import add_memories, change_memory, erase_memories, revoke_memories
from projects.actor import Actor
from projects.forms import MEMORY_FORMS, RevokeForm, initial_values, shown_in
from projects.gate import NOTHING_SHOWN, Shown, gate
from projects.models import Kind, Memory, MemoryStatus, Project
from projects.models.memory import STATES
from projects.search.memory import count_awaiting_review, search_in_states, search_memory
from projects.search.query import Question
from projects.search.vectors import search_mode
from projects.views.access import posted, project_page
from projects.views.saving import UNCHANGED, what_follows, what_saving_does
from projects.visibility import linked_ids, shared_memories, visible_memories

MAX_RESULTS = 30
ANY = "any_status"
GONE = "That memory has been erased, or was never in this project."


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
    context: Values = {"query": query, "kinds": Kind.values, "states": [*STATES, ANY]}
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


def _show(request: HttpRequest, actor: Actor, pk: int, status: int = 200, **typed: str) -> HttpResponse:
    memory = (visible_memories(actor) | shared_memories(actor)).filter(pk=pk).first()
    if memory is None:
        return render(request, "memory/gone.html", status=404)
    ids = linked_ids(actor, [memory])
    context = {
        "memory": memory,
        "shared": memory.project_id != actor.project.pk,
        "review": gate().reviews(actor, [memory])[memory.pk],
        "is_served": memory.is_served_in(actor.project),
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
                messages.add_message(request, *what_follows(actor, "Added.", memory))
            elif outcome.changed:
                done = f"This text was in {memory}, which now has your settings."
                messages.add_message(request, *what_follows(actor, done, memory))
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
        memory = _memory(actor, pk)
        context: Values = {"review": gate().reviews(actor, [memory])[pk], "what_saving_does": what_saving_does(memory)}
        if request.method == "GET":
            context["news"] = _news_since(actor, memory, shown_in(request.GET))
    form = MEMORY_FORMS[memory.kind](posted(request), initial=initial_values(actor, memory.content))
    if form.is_bound:
        changes, shown = form.changes(), shown_in(request.POST) or NOTHING_SHOWN
        with refusals_shown_on(form):
            gate().must_be_as_shown(actor, memory, shown)
            if changes is not None:
                outcome = change_memory(actor=actor, memory=memory, changes=changes, shown=shown)
                message = what_follows(actor, "Saved.", outcome.memory) if outcome.changed else UNCHANGED
                messages.add_message(request, *message)
                return redirect("memory", actor.project.slug, pk)
    return render(request, "memory/form.html", context | {"form": form, "memory": memory, "as_of": as_of})


def _news_since(actor: Actor, memory: Memory, shown: Shown | None) -> str:
    try:
        if shown:
            gate().must_be_as_shown(actor, memory, shown)
    except Conflict as stale:
        return stale.message
    return ""


def _memory(actor: Actor, pk: int) -> Memory:
    if (memory := visible_memories(actor).filter(pk=pk).first()) is None:
        raise NotFound(GONE)
    return memory


@project_page
@require_POST
def revoke(request: HttpRequest, actor: Actor, pk: int) -> HttpResponse:
    actor.must_review()
    memory, form = _memory(actor, pk), RevokeForm(request.POST)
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
    actor.must_own()
    with actor.project.writing():
        memory = _memory(actor, pk)
        if news := _news_since(actor, memory, shown_in(request.POST) or NOTHING_SHOWN):
            messages.error(request, f"Nothing was erased. {news}")
            return redirect("memory", actor.project.slug, pk)
        superseded = visible_memories(actor).filter(kind__in=Kind.values, status=MemoryStatus.SUPERSEDED)
        replaced = list(superseded.filter(superseded_by=memory.uid))
        erase_memories(actor=actor, ids=[pk])
    messages.success(
        request,
        " ".join([f"Erased {memory}.", *(f"The {each} that it replaced stays out of use." for each in replaced)]),
    )
    return redirect("memories", actor.project.slug)
