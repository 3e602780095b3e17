"""What the queue's buttons do. Each goes on to the next chunk, or shows why it could not."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST
from django_htmx.http import replace_url

from memory_site.lib.api.serializers import validated
from memory_site.lib.errors import Conflict, Invalid
from projects.actor import Actor
from projects.views.access import project_page
from reviews.actions.annotate import add_comment
from reviews.actions.decide import Stale, decide, undo
from reviews.actions.erase import erase_chunks
from reviews.actions.promote import promote
from reviews.forms import DecisionForm, edit_form
from reviews.inputs import ChunkCommentSerializer, PromotionSerializer
from reviews.reading import visible_chunk
from reviews.views.place import Place
from reviews.views.queue import render_queue


@project_page
@require_POST
def decide_in_queue(request: HttpRequest, actor: Actor, pk: int) -> HttpResponse:
    actor.must_review()
    place, chunk, form = Place(request, actor), visible_chunk(actor, pk), DecisionForm(request.POST)
    editor = None
    try:
        if not form.is_valid():
            field, errors = next(iter(form.errors.items()))
            raise Invalid(str(errors[0]), field=field)
        if form.cleaned_data["decision"] == "comment":
            comment = validated(ChunkCommentSerializer, {"comment": form.cleaned_data["comment"]})
            add_comment(actor=actor, chunk_id=pk, **comment)
            return redirect(place.url(chunk=pk))
        replaces = form.cleaned_data.pop("replaces")
        edits = {"supersedes": replaces} if replaces else None
        if place.editing:
            seen = get_object_or_404(chunk.revisions, number=form.cleaned_data["revision"])
            editor = edit_form(actor, chunk.kind, seen.content, request.POST)
            if (edits := editor.changes()) is None:
                raise Invalid("Correct the edit, then approve it.")
        decide(actor=actor, chunk_id=pk, edits=edits, **form.cleaned_data)
    except (Invalid, Conflict) as refusal:
        return _stay(request, place, pk, refusal, form, editor)
    return redirect(place.url(chunk=place.after(pk)))


@project_page
@require_POST
def undo_in_queue(request: HttpRequest, actor: Actor, pk: int) -> HttpResponse:
    decision = request.POST.get("decision", "")
    undo(actor=actor, chunk_id=pk, decision=int(decision) if decision.isdecimal() and len(decision) < 16 else None)
    return redirect(Place(request, actor).url(chunk=pk))


@project_page
@require_POST
def promote_in_queue(request: HttpRequest, actor: Actor, pk: int) -> HttpResponse:
    actor.must_review()
    memory = promote(actor=actor, chunk_id=pk, **validated(PromotionSerializer, {"kind": request.POST.get("kind")}))
    messages.success(request, f"The {memory.kind} is {memory.status}.")
    return redirect("memory", actor.project.slug, memory.pk)


@project_page
@require_POST
def erase_in_queue(request: HttpRequest, actor: Actor, pk: int) -> HttpResponse:
    place = Place(request, actor)
    erase_chunks(actor=actor, ids=[visible_chunk(actor, pk).pk])
    return redirect(place.url(chunk=place.after(pk)))


def _stay(
    request: HttpRequest, place: Place, pk: int, refusal: Invalid | Conflict, form: DecisionForm, editor: Any
) -> HttpResponse:
    """Show the chunk again with the reason, and with everything that was typed."""
    place.chunk_id = pk
    response = render_queue(
        request,
        place,
        seen=form.cleaned_data["revision"] if isinstance(refusal, Stale) else None,
        status=refusal.status,
        refusal=refusal.message if isinstance(refusal, Stale) else str(refusal),
        comment=request.POST.get("comment", ""),
        edit_form=editor,
    )
    return replace_url(response, place.url(chunk=pk))
