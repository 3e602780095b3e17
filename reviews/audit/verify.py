"""Checks the audit chain, then checks the stored rows against what the chain says of them."""

import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any
from uuid import UUID

from memory_site.lib.database import snapshot
from memory_site.lib.digests import canonical_time, sha256
from projects.models import Memory, Project
from reviews.audit.checkpoints import Checkpoint
from reviews.models import Chunk, Decision, Revision
from reviews.models.chunks import prefetch_endorsements
from reviews.models.decisions import ACTION
from reviews.status import memory_status

NEW_REVISION = {"chunk.submitted", "chunk.revised", "chunk.edited"}
DECISIONS = {action: verdict for verdict, action in ACTION.items()}
BATCH_SIZE = 500
# Plain rows are read where they can be, as model instances cost more than the checks.
_DETAIL = ["detail__salt", "detail__text"]
_DECISION = ["chunk_id", "revision_id", "seq", "verdict", "reviewer", "comment", "undone"]


@dataclass(frozen=True)
class Report:
    events: int
    checkpoint: Checkpoint
    fault: str = ""

    @property
    def ok(self) -> bool:
        return not self.fault


class Fault(Exception):
    pass


def verify(project: Project, checkpoints: Sequence[Checkpoint] = ()) -> Report:
    with snapshot():
        project = Project.objects.get(pk=project.pk)
        try:
            _check_chain(project, checkpoints)
            _check_chunks(project)
        except Fault as fault:
            return Report(project.event_count, Checkpoint.of(project), str(fault))
    return Report(project.event_count, Checkpoint.of(project))


def _check_chain(project: Project, checkpoints: Sequence[Checkpoint]) -> None:
    chain = str(project.chain_id)
    _expect(all(mark.chain == chain for mark in checkpoints), "The checkpoint is of another chain.")
    seq, link, policy, quorum, chunks = 0, "", None, 1, 0
    columns = ["seq", "record", "hash", "subject", "created_at", "action", "actor"]
    for event in project.events.order_by("seq").values_list(*columns, named=True).iterator():
        seq += 1
        _expect(event.seq == seq, f"Event {seq} is missing.")
        link = sha256(link + event.record)
        _expect(link == event.hash, f"Event {seq} does not match its hash: it was changed or moved.")
        facts = json.loads(event.record)
        recorded = [facts.get(name) for name in ("chain", "seq", "at", "action", "actor", "subject")]
        subject = event.subject and str(event.subject)
        stored = [chain, seq, canonical_time(event.created_at), event.action, event.actor, subject]
        _expect(recorded == stored, f"Event {seq} differs from its hashed record.")
        for mark in checkpoints:
            _expect(mark.seq != seq or mark.hash == link, f"Event {seq} is not the one in the checkpoint.")
        policy = facts.get("data", {}).get("review_policy", policy)
        quorum = facts.get("data", {}).get("quorum", quorum)
        chunks += (event.action == "chunk.submitted") - (event.action == "chunk.erased")
    last = max([project.event_count, *(mark.seq for mark in checkpoints)])
    _expect(seq >= last, f"Event {seq + 1} is missing: the log ends at {seq}, not {last}.")
    _expect((seq, link) == (project.event_count, project.event_hash), f"Event {seq} is not the recorded last.")
    _expect(policy == project.review_policy, "The review policy is not the one in the log.")
    _expect(quorum == project.quorum, "The quorum is not the one in the log.")
    if chunks != project.chunks.count():
        _name_missing_chunk(project)


def _name_missing_chunk(project: Project) -> None:
    erased = project.events.filter(action="chunk.erased").values("subject")
    submitted = project.events.filter(action="chunk.submitted").exclude(subject__in=erased)
    if event := submitted.exclude(subject__in=project.chunks.values("uid")).order_by("seq").first():
        raise Fault(f"The chunk of event {event.seq} is gone, and no event erased it.")


@dataclass
class _History:
    """What the log says of one chunk."""

    last: dict[str, Any] = field(default_factory=dict)
    revisions: dict[int, tuple[str, str]] = field(default_factory=dict)  # digest and author
    decisions: dict[int, list[object]] = field(default_factory=dict)

    def read(self, event: Any) -> None:
        facts, detail = json.loads(event.record), event.detail__text
        digest = None if detail is None else sha256(event.detail__salt + detail)
        _expect(digest == facts.get("detail"), f"The text of event {event.seq} was changed or removed.")
        if event.action in NEW_REVISION:
            self.revisions[facts["revision"]] = (facts["digest"], event.actor)
        elif verdict := DECISIONS.get(event.action):
            comment = json.loads(detail or "{}").get("comment", "")
            self.decisions[event.seq] = [verdict, facts["revision"], event.actor, comment, False]
        elif event.action == "chunk.undone":
            self.decisions[facts["data"]["decision"]][-1] = True
        self.last = facts


def _check_chunks(project: Project) -> None:
    last = 0
    chunks = Chunk.objects.filter(project=project).select_related("memory").defer("memory__vector").order_by("id")
    events = project.events.values_list("subject", "seq", "action", "actor", "record", *_DETAIL, named=True)
    while batch := list(chunks.filter(id__gt=last)[:BATCH_SIZE]):
        last, ids = batch[-1].pk, [chunk.pk for chunk in batch]
        histories: dict[UUID | None, _History] = {chunk.uid: _History() for chunk in batch}
        for event in sorted(events.filter(subject__in=histories), key=lambda event: event.seq):
            histories[event.subject].read(event)
        revisions = _by_chunk(Revision.objects.filter(chunk__in=ids).defer("folded", "created_at"))
        decisions = _by_chunk(Decision.objects.filter(chunk__in=ids).values_list(*_DECISION, named=True))
        prefetch_endorsements(batch)
        for chunk in batch:
            _check_chunk(chunk, histories[chunk.uid], revisions[chunk.pk], decisions[chunk.pk])
    stray = Memory.objects.filter(project=project).exclude(chunk__project=project).first()
    _expect(stray is None, f"The {stray} never went through review.")


def _by_chunk(rows: Iterable[Any]) -> dict[int, list[Any]]:
    grouped = defaultdict(list)
    for row in rows:
        grouped[row.chunk_id].append(row)
    return grouped


def _check_chunk(chunk: Chunk, history: _History, revisions: list[Revision], decisions: list[Any]) -> None:
    _expect(bool(history.last), f"Chunk {chunk.pk} is not in the log.")
    stored = {row.number: (sha256(row.salt + row.text), row.author) for row in revisions}
    for number in sorted({*stored, *history.revisions}):
        same = stored.get(number) == history.revisions.get(number)
        _expect(same, f"Revision {number} of chunk {chunk.pk} is not the one in the log.")
    for row in revisions:
        _expect(row.digest == stored[row.number][0], f"Revision {row.number} of chunk {chunk.pk} has a wrong digest.")

    by_id: dict[Any, Any] = {None: None} | {row.pk: row for row in revisions}
    pointers = [chunk.latest_id, chunk.approved_id, *(decision.revision_id for decision in decisions)]
    _expect(all(pointer in by_id for pointer in pointers), f"Chunk {chunk.pk} points at another's revision.")
    chunk.latest, chunk.approved = by_id[chunk.latest_id], by_id[chunk.approved_id]
    same = (chunk.state, chunk.kind) == (history.last["state"], history.last["kind"])
    _expect(same, f"The status of chunk {chunk.pk} is not the one that event {history.last['seq']} left.")
    made = {
        row.seq: [row.verdict, by_id[row.revision_id].number, row.reviewer, row.comment, row.undone]
        for row in decisions
    }
    _expect(made == history.decisions, f"The decisions on chunk {chunk.pk} are not those in the log.")

    if memory := chunk.memory:
        revision = chunk.held
        same = memory.kind == chunk.kind and memory.content == revision.content
        _expect(same, f"The {memory} differs from revision {revision.number} of chunk {chunk.pk}.")
        _expect(memory.status == memory_status(chunk, memory), f"The status of {memory} is not the one in the log.")


def _expect(holds: bool, fault: str) -> None:
    if not holds:
        raise Fault(fault)
