"""Browsing, searching and writing notes, snippets and fixes."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from memory_site.lib import limits
from memory_site.lib.api.paging import fetched_if_few, page_of
from memory_site.lib.api.serializers import Choice, Count, Id, Query, Text, validated
from memory_site.lib.errors import NotFound
from memory_site.lib.forms import page_query, refusals_shown_on
from projects.actions.memory import add_memories, change_memory, erase_memories, revoke_memories
from projects.actor import Actor
from projects.forms import MEMORY_FORMS, initial_values
from projects.gate import gate
from projects.inputs import CommentSerializer
from projects.models import Kind, MemoryStatus
from projects.models.memory import STATES
from projects.reading import linked_ids, shared_memories, visible_memories
from projects.search.memory import count_awaiting_review, search_memory
from projects.search.query import Question
from projects.search.vectors import search_mode
from projects.views.access import posted, project_page

MOST_RESULTS = 30
NEEDS_OTHERS = "It waits in the queue until enough people have approved it."


class Browse(Query):
    q = Text(limits.QUERY)
    kind = Choice(Kind.values)
    status = Choice(STATES, default=MemoryStatus.APPROVED)
    cursor = Id()


class Editing(Query):
    revision = Count(1)


@project_page
def browse(request: HttpRequest, actor: Actor) -> HttpResponse:
    query = page_query(request, Browse)
    kinds = [query["kind"]] if "kind" in query else Kind.values
    context: dict[str, Any] = {"query": query, "kinds": Kind.values, "states": STATES}
    if query.get("q", "").strip():
        question = Question(query["q"])
        context |= {
            "memories": [hit.row for hit in search_memory(actor.project, question, kinds, MOST_RESULTS)],
            "awaiting": count_awaiting_review(actor, question, kinds),
            "mode": search_mode(),
        }
    else:
        rows = visible_memories(actor).in_state(query["status"]).filter(kind__in=kinds)
        context["memories"], context["cursor"] = page_of(
            fetched_if_few(rows), cursor=query.get("cursor"), order="newest"
        )
    return render(request, "memory/list.html", context)


@project_page
def show(request: HttpRequest, actor: Actor, pk: int) -> HttpResponse:
    memory = get_object_or_404(visible_memories(actor) | shared_memories(actor), pk=pk)
    ids = linked_ids(actor, [memory])
    context = {
        "memory": memory,
        "shared": memory.project_id != actor.project.pk,
        "review": gate().reviews(actor, [memory])[memory.pk],
        "supersedes": ids.get(memory.supersedes),
        "superseded_by": ids.get(memory.superseded_by),
    }
    return render(request, "memory/detail.html", context)


@project_page
def add(request: HttpRequest, actor: Actor, kind: str) -> HttpResponse:
    actor.must_review()
    if kind not in MEMORY_FORMS:
        raise NotFound()
    form = MEMORY_FORMS[kind](posted(request))
    if (item := form.changes()) is not None:
        with refusals_shown_on(form):
            [outcome] = add_memories(actor=actor, kind=kind, items=[item])
            if outcome.created and not outcome.memory.reviewed:
                messages.info(request, f"Added. {NEEDS_OTHERS}")
            elif outcome.created:
                messages.success(request, f"Added. Agents can now recall this {kind}.")
            else:
                messages.info(request, f"This {kind} was here already, and is {outcome.memory.state}. {outcome.reason}")
            return redirect("memory", actor.project.slug, outcome.memory.pk)
    return render(request, "memory/form.html", {"form": form, "kind": kind})


@project_page
def edit(request: HttpRequest, actor: Actor, pk: int) -> HttpResponse:
    actor.must_review()
    memory = get_object_or_404(visible_memories(actor), pk=pk)
    form = MEMORY_FORMS[memory.kind](posted(request), initial=initial_values(actor, memory.content))
    if (changes := form.changes()) is not None:
        with refusals_shown_on(form):
            change_memory(actor=actor, memory=memory, changes=changes, **page_query(request, Editing))
            is_waiting = gate().reviews(actor, [memory])[pk].status == MemoryStatus.PENDING
            messages.success(request, f"Saved. {NEEDS_OTHERS}" if is_waiting else "Saved and approved.")
            return redirect("memory", actor.project.slug, pk)
    context = {"form": form, "kind": memory.kind, "memory": memory, "review": gate().reviews(actor, [memory])[pk]}
    return render(request, "memory/form.html", context)


@project_page
@require_POST
def revoke(request: HttpRequest, actor: Actor, pk: int) -> HttpResponse:
    memory = get_object_or_404(visible_memories(actor), pk=pk)
    revoke_memories(
        actor=actor, memories=[memory], **validated(CommentSerializer, {"comment": request.POST.get("comment")})
    )
    messages.success(request, "Revoked. Agents are no longer given it.")
    return redirect("memory", actor.project.slug, pk)


@project_page
@require_POST
def erase(request: HttpRequest, actor: Actor, pk: int) -> HttpResponse:
    memory = get_object_or_404(visible_memories(actor), pk=pk)
    erase_memories(actor=actor, ids=[pk])
    messages.success(request, f"Erased {memory}.")
    return redirect("memories", actor.project.slug)
