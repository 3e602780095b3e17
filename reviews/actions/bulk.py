"""Deciding on many chunks at once."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import datetime
from itertools import islice
from typing import Any

from django.db.models import QuerySet

from memory_site.lib import limits
from memory_site.lib.digests import canonical, sha256
from memory_site.lib.errors import Conflict, NotFound
from projects.actor import Actor
from projects.models import Key
from projects.search.vectors import fill_vectors
from reviews.actions.decide import decide_on
from reviews.changes import Changes, chunks_to_change
from reviews.models import Chunk, Event, Revision, Status, Verdict


@dataclass
class Tally:
    decided: list[int] = field(default_factory=list)
    skipped: list[dict[str, Any]] = field(default_factory=list)

    def __str__(self) -> str:
        reasons = "".join(f" Chunk {each['id']}: {each['reason']}" for each in self.skipped[:10])
        return f"Decided {len(self.decided):,}." + (f" Left {len(self.skipped):,} alone.{reasons}" if reasons else "")


def decide_many(*, actor: Actor, decision: str, chunks: list[dict[str, int]], comment: str = "") -> Tally:
    """Each on the revision that was shown. One that has changed since is left alone, and named."""
    actor.must_review()
    tally = Tally()
    with actor.project.writing():
        changes = Changes(actor)
        stored = _with_memory(actor).in_bulk([each["id"] for each in chunks])
        for each in chunks:
            try:
                if each["id"] not in stored:
                    raise Conflict("There is no such chunk.")
                decide_on(changes, changes.track(stored[each["id"]]), decision, each["revision"], comment, {})
                tally.decided.append(each["id"])
            except Conflict as refusal:
                tally.skipped.append({"id": each["id"], "reason": refusal.message})
        changes.save()
    fill_vectors(actor.project, [chunk.memory for chunk in stored.values() if chunk.memory])
    return tally


@dataclass
class Withdrawal:
    verdicts: dict[int, str]
    confirmation: str
    done: bool = False

    @property
    def chunks(self) -> list[int]:
        return list(self.verdicts)


def withdraw_key_work(
    *, actor: Actor, key: str, since: datetime | None = None, until: datetime | None = None, confirm: str = ""
) -> Withdrawal:
    """Preview what a key proposed in a period; with that preview's confirmation, revoke it."""
    actor.must_own()
    if not Key.objects.filter(project=actor.project, prefix=key).exists():
        raise NotFound(f"There is no key {key}.")
    if not confirm:
        return _preview(actor, key, since, until)
    with actor.project.writing():
        withdrawal = _preview(actor, key, since, until)
        if confirm != withdrawal.confirmation:
            raise Conflict("The key's work has changed since the preview. Look at it again.", field="confirm")
        ids = iter(withdrawal.verdicts)
        while batch := list(islice(ids, limits.BATCH)):
            changes = Changes(actor)
            for chunk in _with_memory(actor).filter(pk__in=batch):
                changes.decide(changes.track(chunk), withdrawal.verdicts[chunk.pk], f"Proposed with the key {key}.")
            changes.save()
    withdrawal.done = True
    return withdrawal


def _with_memory(actor: Actor) -> QuerySet[Chunk]:
    return chunks_to_change(actor.project).select_related("memory")


def _preview(actor: Actor, key: str, since: datetime | None, until: datetime | None) -> Withdrawal:
    period = {name: time for name, time in [("created_at__gte", since), ("created_at__lt", until)] if time}
    events = Event.objects.filter(project=actor.project, action__in=["chunk.submitted", "chunk.revised"], **period)
    events = events.filter(record__contains=key)
    sent = {(event.subject, event.facts["revision"]) for event in events.iterator() if event.facts.get("key") == key}
    chunks = Chunk.objects.filter(project=actor.project, uid__in=events.values("subject"))
    # A reviewer's edit descends from the submission before it.
    numbers: dict[Any, set[int]] = defaultdict(set)
    revisions = Revision.objects.filter(chunk__in=chunks).order_by("number")
    for uid, number, is_edit in revisions.values_list("chunk__uid", "number", "is_edit").iterator():
        if (uid, number) in sent or (is_edit and number - 1 in numbers[uid]):
            numbers[uid].add(number)
    verdicts: dict[int, str] = {}
    for pk, uid, status, latest, approved in chunks.order_by("id").values_list(
        "id", "uid", "status", "latest__number", "approved__number"
    ):
        if approved in numbers[uid]:
            verdicts[pk] = Verdict.REVOKE
        elif latest in numbers[uid] and status not in (Status.REJECTED, Status.REVOKED):
            # Someone else's approved text stays; only the proposed change goes.
            verdicts[pk] = Verdict.REJECT if approved else Verdict.REVOKE
    return Withdrawal(verdicts, sha256(canonical([key, list(verdicts.items())]))[:16])
