"""Deciding on many chunks at once."""

from dataclasses import dataclass, field
from typing import Any

from memory_site.lib.errors import Conflict
from projects.actor import Actor
from projects.search.vectors import fill_vectors
from reviews.actions.decide import decide_on
from reviews.changes import Changes, chunks_to_change


@dataclass
class Results:
    decided: list[int] = field(default_factory=list)
    awaiting_others: list[int] = field(default_factory=list)  # of those decided
    skipped: list[dict[str, Any]] = field(default_factory=list)

    def __str__(self) -> str:
        reasons = "".join(f" Chunk {each['id']}: {each['reason']}" for each in self.skipped[:10])
        waiting = f" Still short of the quorum: {len(self.awaiting_others):,}." * bool(self.awaiting_others)
        skipped = f" Left {len(self.skipped):,} alone.{reasons}" * bool(self.skipped)
        return f"Decided {len(self.decided):,}.{waiting}{skipped}"


def decide_many(*, actor: Actor, decision: str, chunks: list[dict[str, int]], comment: str = "") -> Results:
    """Each on the revision that was shown. One that has changed since is left alone, and named."""
    actor.must_review()
    results = Results()
    with actor.project.writing():
        changes = Changes(actor)
        stored = chunks_to_change(actor.project).select_related("memory").in_bulk([each["id"] for each in chunks])
        for each in {each["id"]: each for each in chunks}.values():
            try:
                if each["id"] not in stored:
                    raise Conflict("There is no such chunk.")
                decide_on(changes, changes.track(stored[each["id"]]), decision, each["revision"], comment, {})
                results.decided.append(each["id"])
            except Conflict as refusal:
                results.skipped.append({"id": each["id"], "reason": refusal.message})
        results.awaiting_others = [pk for pk in results.decided if stored[pk].endorsers]
        changes.save()
    fill_vectors(actor.project, [chunk.memory for chunk in stored.values() if chunk.memory])
    return results
