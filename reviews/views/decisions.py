"""What the queue's buttons do. Each goes on to the next chunk, or shows why it could not."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.text import get_text_list
from django.views.decorators.http import require_POST
from django_htmx.http import replace_url

from memory_site.lib.api.serializers import validated
from memory_site.lib.database import snapshot
from memory_site.lib.errors import Conflict, Invalid, NotFound, Refusal
from memory_site.lib.types import Values
from projects.actor import Actor
from projects.forms import shown_in
from projects.gate import NOTHING_SHOWN
from projects.views.access import project_page
from reviews.actions.annotate import add_comment
from reviews.actions.bulk import undo_many
from reviews.actions.decide import decide, undo
from reviews.actions.erase import erase_chunks
from reviews.actions.promote import kept_from, promote
from reviews.forms import DecisionForm, edit_form
from reviews.inputs import ChunkCommentSerializer, PromotionSerializer
from reviews.staleness import Stale, news_since
from reviews.views.queue import render_queue
from reviews.views.queue_state import QueueState
from reviews.visibility import visible_chunk


@project_page
@require_POST
def decide_in_queue(request: HttpRequest, actor: Actor, pk: int) -> HttpResponse:
    actor.must_review()
    queue, form = QueueState(request, actor), DecisionForm(request.POST)
    try:
        is_valid, chunk = form.is_valid(), visible_chunk(actor, pk)
        if not is_valid:
            field, errors = next(iter(form.errors.items()))
            raise Invalid(str(errors[0]), field=field)
        given = form.cleaned_data
        if given["decision"] == "comment":
            add_comment(actor=actor, chunk_id=pk, **validated(ChunkCommentSerializer, {"comment": given["comment"]}))
            return redirect(queue.url(chunk=pk, **vars(form.shown)))
        edits = {"supersedes": given["replaces"]} if given["replaces"] else None
        if (
            queue.editing
            and (edits := edit_form(actor, chunk.kind, chunk.latest.content, request.POST).changes()) is None
        ):
            raise Invalid("Correct the edit, then approve it.")
        decide(
            actor=actor,
            chunk_id=pk,
            decision=given["decision"],
            comment=given["comment"],
            edits=edits,
            **vars(form.shown),
        )
    except (Invalid, Conflict, NotFound) as refusal:
        with snapshot():
            return _stay(request, Actor.of_user(request.user, pk=actor.project.pk), pk, refusal, form)
    return redirect(queue.url(chunk=queue.after(pk)))


def _stay(request: HttpRequest, actor: Actor, pk: int, refusal: Refusal, form: DecisionForm) -> HttpResponse:
    """Show the chunk as it is now, with the reason and everything that was typed."""
    queue, chunk = QueueState(request, actor), actor.project.chunks.filter(pk=pk).first()
    queue.chunk_id = pk
    typed: Values = {}
    if chunk:
        # The new page vouches for the present state, so whatever else is wrong, it must say what has moved.
        if not isinstance(refusal, Stale) and (shown := shown_in(request.POST)):
            refusal = news_since(actor, chunk, shown) or refusal
        typed = {
            "refusal": refusal.message if isinstance(refusal, Stale) else str(refusal),
            "comment": request.POST.get("comment", ""),
            "comment_for": form.objection,
            "edit_form": queue.editing and edit_form(actor, chunk.kind, chunk.latest.content, request.POST),
        }
    response = render_queue(request, queue, seen=form.cleaned_data.get("revision"), status=refusal.status, **typed)
    return replace_url(response, queue.url(chunk=queue.chunk_id, edit=queue.editing and 1))


@project_page
@require_POST
def undo_in_queue(request: HttpRequest, actor: Actor, pk: int) -> HttpResponse:
    batch = request.POST.get("batch", "")
    if batch.isdecimal() and len(batch) < 16:
        results = undo_many(actor=actor, batch=int(batch))
        if results.skipped or len(results.decided) > 1:
            messages.add_message(
                request, messages.WARNING if results.skipped else messages.SUCCESS, results.summary("Undid")
            )
        pk = min(results.decided, default=pk)
    else:
        undo(actor=actor, chunk_id=pk)
    return redirect(QueueState(request, actor).url(chunk=pk))


@project_page
@require_POST
def promote_in_queue(request: HttpRequest, actor: Actor, pk: int) -> HttpResponse:
    actor.must_review()
    kind = validated(PromotionSerializer, {"kind": request.POST.get("kind")})["kind"]
    memory = promote(actor=actor, chunk_id=pk, kind=kind, digest=request.POST.get(f"shown-{kind}", ""))
    messages.success(request, f"The {memory.kind} is {memory.state}.")
    return redirect("memory", actor.project.slug, memory.pk)


@project_page
@require_POST
def erase_in_queue(request: HttpRequest, actor: Actor, pk: int) -> HttpResponse:
    actor.must_own()
    queue, spare = QueueState(request, actor), "spare_kept" in request.POST
    with actor.project.writing():
        chunk = actor.project.chunks.filter(pk=pk).first()
        if chunk is None:
            raise NotFound("That chunk has been erased.")
        kept, news = list(kept_from([chunk])), news_since(actor, chunk, shown_in(request.POST) or NOTHING_SHOWN)
        if news or [str(memory.pk) for memory in kept] != request.POST.getlist("kept"):
            cause = news.message if news else "What was kept from this chunk has changed since you opened it."
            messages.error(request, f"Nothing was erased. {cause}")
            return redirect(queue.url(chunk=pk))
        erase_chunks(actor=actor, ids=[pk], spare_kept=spare)
    messages.success(request, f"Erased {get_text_list(['the chunk', *([] if spare else map(str, kept))], 'and')}.")
    return redirect(queue.url(chunk=queue.after(pk)))
