"""Deciding on many chunks at once, and taking that back."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import TypedDict

from django.db.models import QuerySet

from memory_site.lib import limits
from memory_site.lib.errors import Conflict, NotFound
from projects.actor import Actor
from projects.gate import Shown
from projects.search.vectors import fill_vectors
from reviews.actions.decide import decide_on
from reviews.changes import Changes, chunks_to_change
from reviews.models import Chunk, Decision, Verdict
from reviews.models.chunks import prefetch_endorsements
from reviews.staleness import moves_since

MAX_REASONS = 10


class Skipped(TypedDict):
    id: int
    reason: str


@dataclass
class Results:
    decided: list[int] = field(default_factory=list)
    awaiting_others: list[int] = field(default_factory=list)  # of those decided
    skipped: list[Skipped] = field(default_factory=list)
    batch: int | None = None  # one of the decisions made, which names them all

    def summary(self, verb: str = "Decided") -> str:
        parts = [f"{verb} {len(self.decided):,}."]
        if self.awaiting_others:
            parts.append(f"Still short of the quorum: {len(self.awaiting_others):,}.")
        if self.skipped:
            parts.append(f"Left {len(self.skipped):,} alone.")
        return " ".join(parts + [f"Chunk {each['id']}: {each['reason']}" for each in self.skipped[:MAX_REASONS]])


def decide_many(*, actor: Actor, decision: str, chunks: list[dict[str, int]], comment: str = "") -> Results:
    """Decide on each chunk as it was shown. One that has changed since is left alone, and named."""
    actor.must_review()
    shown = {each["id"]: Shown(each["revision"], each.get("as_of")) for each in chunks}
    results, made = Results(), None
    with actor.project.writing():
        changes = Changes(actor)
        stored = chunks_to_change(actor.project).select_related("memory").in_bulk(shown)
        prefetch_endorsements(stored.values())
        places = [each.as_of for each in shown.values() if each.as_of is not None]
        moves = moves_since(actor.project, stored.values(), min(places)) if places else {}
        for pk in shown:
            try:
                if pk not in stored:
                    raise Conflict("There is no such chunk.")
                chunk = changes.track(stored[pk])
                made = decide_on(changes, chunk, decision, shown[pk], comment, {}, moves.get(chunk.uid, [])) or made
                results.decided.append(pk)
            except Conflict as refusal:
                results.skipped.append({"id": pk, "reason": refusal.message})
        results.awaiting_others = [pk for pk in results.decided if stored[pk].endorsed_by]
        changes.save()
    results.batch = made and made.pk
    fill_vectors(actor.project, [chunk.memory for chunk in stored.values() if chunk.memory])
    return results


def made_with(decision: Decision) -> QuerySet[Decision]:
    """Return the active decisions of one action. They share their reviewer and their time."""
    same = Decision.objects.filter(reviewer=decision.reviewer, created_at=decision.created_at, undone=False)
    return same.filter(chunk__project=decision.chunk.project_id).exclude(verdict=Verdict.FLAG)


def undo_many(*, actor: Actor, batch: int) -> Results:
    """Take back a decision with all that were made with it. A chunk decided again since is left alone, and named."""
    actor.must_review()
    results, chunks = Results(), []
    with actor.project.writing():
        named = Decision.objects.filter(pk=batch, chunk__project=actor.project, reviewer=actor.identity).first()
        if named is None:
            raise NotFound("You made no such decision, or its chunk has been erased.")
        decisions = list(made_with(named).order_by("-seq").values_list("chunk", "id"))
        for start in range(0, len(decisions), limits.MAX_BATCH_SIZE):
            chunks += _undo(Changes(actor), decisions[start : start + limits.MAX_BATCH_SIZE], results)
    results.decided = sorted(set(results.decided))
    fill_vectors(actor.project, [chunk.memory for chunk in chunks if chunk.memory])
    return results


def _undo(changes: Changes, decisions: list[tuple[int, int]], results: Results) -> list[Chunk]:
    stored = chunks_to_change(changes.actor.project).select_related("memory").in_bulk([pk for pk, _ in decisions])
    active = defaultdict(list)
    for each in Decision.objects.filter(chunk__in=stored, undone=False).select_related("revision").order_by("seq"):
        active[each.chunk_id].append(each)
    for pk, decision in decisions:
        try:
            if active[pk][-1].pk != decision:
                raise Conflict("A later decision has been made on it.")
            changes.undo(changes.track(stored[pk]), active[pk])
            active[pk].pop()
            results.decided.append(pk)
        except Conflict as refusal:
            results.skipped.append({"id": pk, "reason": refusal.message})
    changes.save()
    return list(stored.values())
