"""Revoking what one key proposed, and nothing else."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime
from typing import Any
from uuid import UUID

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from memory_site.lib import limits
from memory_site.lib.database import snapshot
from memory_site.lib.digests import canonical, sha256
from memory_site.lib.errors import Conflict, Invalid, NotFound
from projects.actor import Actor
from projects.models import Key, Kind, Memory, MemoryStatus, Project
from reviews.changes import Changes, chunks_to_change
from reviews.models import OUTPUT, Chunk, Decision, Event, KeptMemory, Revision, Status, Verdict
from reviews.status import approved_revisions

_OPEN = (Status.PENDING, Status.CHANGES_REQUESTED)
_IS_LIVE = Q(memory__chunk__approved__isnull=False) | Q(memory__chunk__status__in=_OPEN)


@dataclass
class Withdrawal:
    """Every list holds the ids of chunks."""

    rejections: dict[int, list[int]]  # by chunk, the revisions to reject; with none, the whole chunk is revoked
    kept: list[int]  # snippets and fixes that a reviewer kept from the key's work
    others: list[int]  # begun by someone else, whose text the key's has replaced, so nothing of it will be served
    replaced: list[int]  # superseded by the key's work; revoking does not bring them back
    confirmation: str = ""
    done: bool = False

    @property
    def chunks(self) -> list[int]:
        return list(self.rejections)


def withdraw_key_work(
    *,
    actor: Actor,
    key: str,
    since: datetime | None = None,
    until: datetime | None = None,
    confirm: str = "",
    spare_kept: bool = False,
) -> Withdrawal:
    """Preview what a key proposed in a period; with that preview's confirmation, revoke it."""
    actor.must_own()
    found = Key.objects.filter(project=actor.project, prefix=key).first()
    if found is None:
        raise NotFound(f"There is no key {key}.")
    if since and until and since >= until:
        raise Invalid("The period must end after it starts.", field="until")
    if not confirm:
        with snapshot():
            return _preview(Actor.of_key(found), key, since, until)
    with actor.project.writing():
        withdrawal = _preview(Actor.of_key(found), key, since, until)
        if confirm != withdrawal.confirmation:
            raise Conflict("The key's work has changed since the preview. Look at it again.", field="confirm")
        kept: dict[int, list[int]] = {} if spare_kept else {pk: [] for pk in withdrawal.kept}
        _withdraw(actor, withdrawal.rejections | kept, f"Proposed with the key {key}.")
    withdrawal.done = True
    return withdrawal


def _withdraw(actor: Actor, rejections: dict[int, list[int]], comment: str) -> None:
    ids, now = list(rejections), timezone.now()
    for start in range(0, len(ids), limits.MAX_BATCH_SIZE):
        changes = Changes(actor)
        changes.log.now = now  # so that one undo takes it all back
        chunks = chunks_to_change(actor.project).filter(pk__in=ids[start : start + limits.MAX_BATCH_SIZE])
        for chunk in map(changes.track, chunks.select_related("memory")):
            for number in rejections[chunk.pk]:
                changes.decide(chunk, Verdict.REJECT, comment, revision=chunk.revisions.get(number=number))
            if not rejections[chunk.pk]:
                changes.decide(chunk, Verdict.REVOKE, comment)
        changes.save()


def _preview(holder: Actor, key: str, since: datetime | None, until: datetime | None) -> Withdrawal:
    period = {name: time for name, time in [("created_at__gte", since), ("created_at__lt", until)] if time}
    own = Event.objects.filter(project=holder.project, actor__in={holder.identity, holder.as_agent().identity})
    own = Event.objects.filter(pk__in=own, record__contains=key, **period)
    events = own.filter(action__in=["chunk.submitted", "chunk.revised"])
    sent = _revisions_in(events, key)
    chunks = Chunk.objects.filter(pk__in=holder.project.chunks.filter(uid__in=events.values("subject")))
    # A reviewer's edit descends from the submission before it.
    theirs: dict[Any, dict[Any, int]] = defaultdict(dict)
    revisions = Revision.objects.filter(chunk__in=chunks).order_by("number")
    for uid, revision, number, is_edit in revisions.values_list("chunk__uid", "id", "number", "is_edit").iterator():
        if (uid, number) in sent or (is_edit and number - 1 in theirs[uid].values()):
            theirs[uid][revision] = number
    # An output's earlier approvals still pass in documents.
    decisions = defaultdict(list)
    earlier = Decision.objects.filter(chunk__in=chunks.filter(kind=OUTPUT, revision_count__gt=1), undone=False)
    for decision in earlier.order_by("seq"):
        decisions[decision.chunk_id].append(decision)
    rejections, others, revoked = {}, [], set()
    for pk, uid, status, latest, approved in chunks.order_by("id").values_list(
        "id", "uid", "status", "latest", "approved"
    ):
        live = {approved, latest if status in _OPEN else None, *approved_revisions(decisions[pk])} - {None}
        if numbers := sorted(number for revision, number in theirs[uid].items() if revision in live):
            rejections[pk] = numbers if len(numbers) < len(live) or latest not in theirs[uid] else []
            if approved in theirs[uid] and 1 not in theirs[uid].values():
                others.append(pk)
            if not rejections[pk]:
                revoked.add(uid)
    kept = _kept(chunks, theirs) | _kept_errors(holder.project, own.filter(action="chunk.executed"), key)
    withdrawal = Withdrawal(rejections, sorted(kept), others, _replaced(holder.project, revoked, theirs))
    withdrawal.confirmation = sha256(canonical([key, list(rejections.items()), withdrawal.kept]))[:16]
    return withdrawal


def _revisions_in(events: QuerySet[Event], key: str) -> set[tuple[UUID | None, int]]:
    return {(event.subject, event.facts["revision"]) for event in events.iterator() if event.facts.get("key") == key}


def _kept(chunks: QuerySet[Chunk], theirs: dict[Any, dict[Any, int]]) -> set[int]:
    links = KeptMemory.objects.filter(_IS_LIVE, revision__chunk__in=chunks)
    rows = links.values_list("revision__chunk__uid", "revision", "memory__chunk")
    return {pk for uid, revision, pk in rows if revision in theirs[uid]}


def _kept_errors(project: Project, reports: QuerySet[Event], key: str) -> set[int]:
    """Return the fixes that quote an error which the key reported, whoever wrote the code."""
    corrected = KeptMemory.objects.filter(memory=OuterRef("memory"), revision__number__gt=OuterRef("revision__number"))
    links = KeptMemory.objects.filter(_IS_LIVE, Exists(corrected), memory__project=project, memory__kind=Kind.FIX)
    reported = _revisions_in(reports.filter(subject__in=links.values("revision__chunk__uid")), key)
    rows = links.values_list("revision__chunk__uid", "revision__number", "memory__chunk")
    return {pk for uid, number, pk in rows if (uid, number) in reported}


def _replaced(project: Project, revoked: set[UUID], theirs: dict[Any, dict[Any, int]]) -> list[int]:
    superseded = Memory.objects.filter(project=project, kind__in=Kind.values, status=MemoryStatus.SUPERSEDED)
    rows = superseded.values_list("chunk", "uid", "superseded_by")
    return sorted(pk for pk, uid, replacement in rows if replacement in revoked and uid not in theirs)
