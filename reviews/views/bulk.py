"""Pages that decide on many chunks at once."""

from collections.abc import Iterator

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from memory_site.lib import limits
from memory_site.lib.database import snapshot
from memory_site.lib.errors import Conflict, Invalid
from memory_site.lib.forms import refusals_shown_on
from memory_site.lib.types import Values
from projects.actor import Actor
from projects.models import Key
from projects.views.access import project_page
from reviews.actions.bulk import decide_many
from reviews.actions.withdraw import Withdrawal, withdraw_key_work
from reviews.changes import title_of
from reviews.display import fields_of
from reviews.forms import PeriodForm, bulk_decision
from reviews.models import Chunk, Verdict
from reviews.views.last_action import last_action
from reviews.views.queue_state import QueueState

MAX_PAGE_CHARS = 2_000_000  # every chunk is shown whole, so long ones make for a shorter list


@project_page
def several(request: HttpRequest, actor: Actor) -> HttpResponse:
    actor.must_review()
    context: Values = {}
    if request.method == "POST":
        decision, ticked, comment = (
            request.POST.get("decision"),
            request.POST.getlist("seen"),
            request.POST.get("comment"),
        )
        if decision == Verdict.APPROVE and comment == request.POST.get("objection"):
            comment = ""  # it was the reason for a rejection that was refused
        try:
            results = decide_many(actor=actor, **bulk_decision(decision, ticked, comment))
            messages.add_message(request, messages.WARNING if results.skipped else messages.SUCCESS, results.summary())
            return redirect(request.get_full_path())
        except Invalid as refusal:
            context = {"refusal": refusal, "comment": comment, "ticked": ticked, "objects": decision == Verdict.REJECT}
    with snapshot():
        queue = QueueState(request, actor := Actor.of_user(request.user, pk=actor.project.pk))
        context |= {
            "queue": queue,
            "rows": list(_rows(actor, queue)),
            "last_action": last_action(actor.identity, queue.actors),
        }
        return render(request, "queue/several.html", context, status=400 if "refusal" in context else 200)


def _rows(actor: Actor, queue: QueueState) -> Iterator[Values]:
    room = MAX_PAGE_CHARS
    chunks = queue.matching.filter(project=actor.project).select_related("latest").defer("latest__folded")
    for chunk in chunks[: limits.MAX_BATCH_SIZE].iterator(20):
        seen = f"{chunk.pk}:{chunk.latest.number}:{actor.project.event_count}"
        yield {"chunk": chunk, "fields": fields_of(chunk, chunk.latest), "seen": seen}
        if (room := room - len(chunk.latest.text)) < 0:
            return


@project_page
def key_work(request: HttpRequest, actor: Actor, pk: int) -> HttpResponse:
    """The form's dates lead to a preview, and from there to a confirmation that names the same dates."""
    actor.must_own()
    key, form = get_object_or_404(Key, project=actor.project, pk=pk), PeriodForm(request.GET)
    context: Values = {"key": key, "form": form}
    if form.is_valid():
        with refusals_shown_on(form):
            asked = {"actor": actor, "key": key.prefix, **form.cleaned_data}
            if (confirm := request.POST.get("confirm")) and _revoke(request, asked, confirm):
                period = request.GET.copy()
                period.pop("revoke", None)
                return redirect(f"{request.path}?{period.urlencode()}")
            context |= _preview(withdraw_key_work(**asked))
    return render(
        request, "queue/key_work.html", context | {"last_action": last_action(actor.identity, [actor.project.pk])}
    )


def _revoke(request: HttpRequest, asked: Values, confirm: str) -> bool:
    spare = "spare_kept" in request.POST
    try:
        done = withdraw_key_work(**asked, confirm=confirm, spare_kept=spare)
    except Conflict as refusal:
        messages.error(request, f"Nothing was revoked. {refusal.message}")
        return False
    messages.success(request, f"Revoked {len(done.chunks) + (0 if spare else len(done.kept)):,}.")
    return True


def _preview(withdrawal: Withdrawal) -> Values:
    def listed(ids: list[int]) -> list[Chunk]:
        chunks = list(
            Chunk.objects.filter(pk__in=ids[: limits.MAX_BATCH_SIZE])
            .select_related("approved", "memory")
            .order_by("id")
        )
        for chunk in chunks:
            if chunk.approved:  # what is at stake is the text in use
                chunk.title = title_of(chunk.kind, chunk.approved.content)
        return chunks

    lists = {name: listed(getattr(withdrawal, name)) for name in ("chunks", "kept", "others", "replaced")}
    return {"withdrawal": withdrawal, "total": len(withdrawal.chunks) + len(withdrawal.kept), **lists}
