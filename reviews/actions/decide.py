"""Deciding on a revision, and taking a decision back."""

from memory_site.lib.api.serializers import validated
from memory_site.lib.errors import Conflict, Forbidden, Invalid
from memory_site.lib.types import Values
from projects.actions.memory import proposed_content
from projects.actor import Actor
from projects.gate import Shown
from projects.inputs import MEMORY_INPUTS
from projects.models import Kind
from projects.models.content import Content
from projects.search.vectors import fill_vectors
from reviews.actions.submit import run_of
from reviews.changes import Changes
from reviews.inputs import OutputEditSerializer
from reviews.models import OUTPUT, Chunk, Decision, Event, Run, Verdict
from reviews.staleness import must_be_as_shown
from reviews.status import active_decisions, is_answered

CODE_FIELD: dict[str, str] = {OUTPUT: "final_code", Kind.SNIPPET: "code", Kind.FIX: "fixed_code"}


def decide(
    *,
    actor: Actor,
    chunk_id: int,
    decision: str,
    revision: int,
    as_of: int | None = None,
    comment: str = "",
    final_code: str | None = None,
    edits: Values | None = None,
) -> tuple[Chunk, Decision | None]:
    """Decide on a chunk. Return it with the new decision, or with None if this one had been made already."""
    actor.must_review()
    with actor.project.writing():
        changes = Changes(actor)
        chunk = changes.load(pk=chunk_id)
        edits = _checked_edits(actor, chunk, final_code, edits)
        made = decide_on(changes, chunk, decision, Shown(revision, as_of), comment, edits)
        changes.save()
    _embed(actor, chunk)
    return chunk, made


def decide_on(
    changes: Changes,
    chunk: Chunk,
    verdict: str,
    shown: Shown,
    comment: str,
    edits: Content,
    moves: list[Event] | None = None,
) -> Decision | None:
    seen, comment = shown.revision, changes.actor.project.scrub({"comment": comment})["comment"]
    if _is_repeat(changes.actor, chunk, verdict, seen, comment, edits):
        return None
    must_be_as_shown(changes, chunk, shown, replaces=edits.get("supersedes"), moves=moves)
    if not edits.items() <= chunk.latest.content.items():
        if verdict != Verdict.APPROVE:
            raise Invalid("An edit goes only with an approval.", field="decision")
        run = run_of(chunk.latest)
        edited = changes.revise(chunk, chunk.latest.content | edits, edit=True)
        if run and run.artifact is not None:  # the same generation, though not the same run
            changes.keep(Run(revision=edited, artifact=run.artifact))
    if verdict == Verdict.APPROVE and not is_answered(chunk):
        raise Conflict("There is no response to approve.")
    return changes.decide(chunk, verdict, comment, seen=seen)


def undo(*, actor: Actor, chunk_id: int, decision: int | None = None) -> Chunk:
    """Take back the last decision on a chunk. The log keeps both."""
    actor.must_review()
    with actor.project.writing():
        changes = Changes(actor)
        chunk = changes.load(pk=chunk_id)
        if decision and chunk.decisions.filter(pk=decision, undone=True).exists():
            return chunk
        decisions = active_decisions(chunk)
        if not decisions:
            raise Conflict("There is no decision to undo.")
        if decision not in (None, decisions[-1].pk):
            raise Conflict("A later decision has been made on this chunk.")
        if decisions[-1].reviewer != actor.identity or decisions[-1].verdict == Verdict.FLAG:
            raise Forbidden("The last decision is someone else's. Decide again to amend it.")
        changes.undo(chunk, decisions)
        changes.save()
    _embed(actor, chunk)
    return chunk


def _checked_edits(actor: Actor, chunk: Chunk, final_code: str | None, edits: Values | None) -> Content:
    edits = dict(edits or {})
    if final_code is not None:
        if chunk.kind not in CODE_FIELD:
            raise Invalid("A note has no code. Send its new `text` in `edits`.", field="final_code")
        edits[CODE_FIELD[chunk.kind]] = final_code
    if not edits:
        return {}
    if chunk.memory is None:
        return actor.project.scrub(validated(OutputEditSerializer, edits))
    return proposed_content(actor, validated(MEMORY_INPUTS[chunk.kind], edits, partial=True), chunk.memory)


def _is_repeat(actor: Actor, chunk: Chunk, verdict: str, seen: int, comment: str, edits: Content) -> bool:
    """Return whether the actor has made this very decision, and nobody has contradicted it since."""
    if chunk.revision_count == 1 and not (chunk.reviewed_by or chunk.approved_id or chunk.endorsed_by):
        return False
    if len(chunk.endorsed_by) >= actor.project.quorum:  # it was lowered, so approving again completes it
        return False
    if verdict == Verdict.APPROVE and chunk.memory and chunk.memory.superseded_by:
        return False
    for earlier in reversed(active_decisions(chunk)):
        if seen not in (earlier.seen, earlier.revision.number):
            continue
        if earlier.choice != verdict:
            return False
        if earlier.reviewer == actor.identity and comment in ("", earlier.comment) and _covers(earlier, seen, edits):
            return True
    return False


def _covers(decision: Decision, seen: int, edits: Content) -> bool:
    return edits.items() <= decision.revision.content.items() if edits else decision.revision.number == seen


def _embed(actor: Actor, chunk: Chunk) -> None:
    if chunk.memory:
        fill_vectors(actor.project, [chunk.memory])
