"""The one place where chunks, and the memory behind them, change."""

from collections import defaultdict
from typing import Any
from uuid import UUID

from django.db.models import Model, QuerySet

from memory_site.lib import limits
from memory_site.lib.bulk import save_all
from memory_site.lib.digests import canonical, new_salt, sha256
from memory_site.lib.errors import Conflict, NotFound
from memory_site.lib.text import fold, headline
from projects.actor import Actor
from projects.models import Memory, Project
from projects.models.content import Content, as_text, fingerprint, summary_of
from reviews import status
from reviews.audit.log import Log
from reviews.loading import first_with_latest
from reviews.models import OUTPUT, Chunk, Decision, Endorsement, Event, Revision, Run, Status, Submission, Verdict
from reviews.models.decisions import ACTION
from reviews.models.revisions import OUTPUT_FIELDS

FIXED_FIELDS = {"project", "uid", "kind", "memory", "file_path", "has_absolute_path", "key"}  # set once, at creation
SUPERSEDED = "This memory has been superseded. Change its replacement, or add it again."


def text_of(kind: str, content: Content) -> str:
    return "\n".join(content[name] for name in OUTPUT_FIELDS) if kind == OUTPUT else as_text(kind, content)


def chunks_to_change(project: Project) -> QuerySet[Chunk]:
    return Chunk.objects.filter(project=project).select_related("latest__run")


class Changes:
    """Changes to any number of chunks, each with its event, saved in a few statements."""

    def __init__(self, actor: Actor) -> None:
        self.actor = actor
        self.log = Log(actor)
        self._rows: dict[Any, dict[int, Model]] = defaultdict(dict)
        self._chunks: dict[Any, Chunk] = {}

    def load(self, **lookup: Any) -> Chunk:
        chunk = first_with_latest(Chunk.objects.filter(project=self.actor.project, **lookup))
        if chunk is None:
            raise NotFound()
        return self.track(chunk)

    def track(self, chunk: Chunk) -> Chunk:
        """The one copy of the chunk that this batch changes."""
        if chunk.uid not in self._chunks:
            for pointer in ("approved", "submitted"):
                if chunk.pk and getattr(chunk, f"{pointer}_id") == chunk.latest_id:
                    setattr(chunk, pointer, chunk.latest)
        return self._chunks.setdefault(chunk.uid, chunk)

    def has_changed(self, chunk: Chunk) -> bool:
        return id(chunk) in self._rows[Chunk]

    def line_from(self, uid: UUID | str | None, *, until: Chunk | None = None) -> list[Chunk]:
        """Return a memory's chunk and those of its replacements in turn, up to `until`, without erased ones."""
        line: dict[UUID, Chunk | None] = {}
        following = UUID(str(uid)) if uid else None
        while following and following not in line and not (until and following == until.uid):
            chunk = line[following] = self._find(following)
            following = memory_of(chunk).superseded_by if chunk else self._heir_of(following, until)
        return [chunk for chunk in line.values() if chunk]

    def is_replaced(self, memory: Memory | None) -> bool:
        """Return whether an approved memory stands in this one's place. A revoked replacement does not."""
        line = self.line_from(memory.superseded_by if memory else None)
        return bool(line and line[-1].approved_id and not memory_of(line[-1]).superseded_by)

    def revise(self, chunk: Chunk, content: Content, *, edit: bool = False) -> Revision:
        chunk.revision_count += 1
        revision = Revision(
            chunk=chunk,
            number=chunk.revision_count,
            author=self.actor.identity,
            is_edit=edit,
            created_at=self.log.now,
            salt=new_salt(),
            text=canonical(content),
            folded=fold(text_of(chunk.kind, content)),
            fingerprint="" if chunk.kind == OUTPUT else fingerprint(chunk.kind, content),
        )
        revision.digest = sha256(revision.salt + revision.text)
        revision.content = content
        chunk.latest = self.keep(revision)
        if not edit:
            chunk.submitted = revision
            self.credit(chunk, revision)
        status.reopen(chunk)
        self._settle(chunk)
        self.record("chunk.edited" if edit else "chunk.revised" if revision.number > 1 else "chunk.submitted", chunk)
        return revision

    def credit(self, chunk: Chunk, revision: Revision) -> None:
        """Let the actor read back a revision whose text it has sent."""
        if self.actor.is_agent:
            self.keep(Submission(chunk=chunk, submitter=self.actor.identity, number=revision.number))

    def decide(
        self,
        chunk: Chunk,
        verdict: str,
        comment: str = "",
        *,
        seen: int | None = None,
        revision: Revision | None = None,
    ) -> Decision:
        revision = revision or chunk.latest
        if verdict == Verdict.APPROVE:
            if self.is_replaced(chunk.memory):
                raise Conflict(SUPERSEDED)
            # An import brings decisions that were complete where they were made.
            if not (
                self.actor.is_operator or status.completes_quorum(chunk, self.actor.identity, self.actor.project.quorum)
            ):
                verdict = Verdict.ENDORSE
        replaced = _replaced_by(chunk)
        if verdict == Verdict.APPROVE and chunk.memory and chunk.memory.superseded_by:
            self.set_replacement(chunk, None)
            replaced = None
        decision = Decision(
            chunk=chunk,
            revision=revision,
            seen=seen or revision.number,
            verdict=verdict,
            reviewer=self.actor.identity,
            comment=comment,
            label=chunk.label[: limits.MAX_NAME_LENGTH],  # release 0.1.0 could store a longer one
            created_at=self.log.now,
        )
        status.apply(chunk, decision)
        self._settle(chunk)
        detail = {"comment": comment} if comment else None
        data = {"edit_of": decision.seen} if decision.seen != revision.number else None
        decision.seq = self.record(ACTION[verdict], chunk, revision=revision, detail=detail, data=data).seq
        # Revoking a replacement does not make the older memory true again.
        if verdict != Verdict.REVOKE:
            self._move_replacement(chunk, replaced)
        return self.keep(decision)

    def undo(self, chunk: Chunk, decisions: list[Decision]) -> None:
        """Withdraw the last of the chunk's active decisions, and the edit that came with it."""
        if decisions[-1].verdict == Verdict.APPROVE and chunk.memory and chunk.memory.superseded_by:
            raise Conflict(SUPERSEDED)
        replaced = _replaced_by(chunk)
        last = self.keep(decisions[-1])
        last.undone = True
        if last.revision_id == chunk.latest_id and last.seen != chunk.latest.number:
            chunk.latest = chunk.revisions.get(number=last.seen)
        status.replay(chunk, decisions[:-1])
        self._settle(chunk)
        self.record("chunk.undone", chunk, revision=last.revision, data={"decision": last.seq})
        self._move_replacement(chunk, replaced)

    def set_replacement(self, chunk: Chunk, replacement: UUID | None) -> None:
        memory = memory_of(chunk)
        before, memory.superseded_by = memory.superseded_by, replacement
        self._settle(chunk)
        action = "memory.superseded" if replacement else "memory.reinstated"
        self.record(action, chunk, data={"by": str(replacement or before)})

    def record(self, action: str, chunk: Chunk, **facts: Any) -> Event:
        chunk.updated_at = self.log.now
        return self.log.append(action, self.keep(self.track(chunk)), **facts)

    def keep(self, row: Any) -> Any:
        self._rows[row._meta.concrete_model][id(row)] = row
        return row

    def save(self) -> None:
        self.actor.project.assert_locked()
        chunks = [chunk for chunk in self._chunks.values() if self.has_changed(chunk)]
        endorsed = [(chunk, chunk.endorsed_by) for chunk in chunks if chunk.endorsement_count or chunk.endorsed_by]
        for chunk, reviewers in endorsed:
            chunk.endorsement_count = len(reviewers)
        for model in (Memory, Chunk, Revision, Run, Decision):
            save_all(self._rows[model].values(), unchanged=FIXED_FIELDS)
        if endorsed:
            Endorsement.objects.filter(chunk__in=[chunk for chunk, _ in endorsed]).delete()
            rows = [Endorsement(chunk=chunk, reviewer=name) for chunk, reviewers in endorsed for name in reviewers]
            Endorsement.objects.bulk_create(rows)
        submissions: list[Any] = list(self._rows[Submission].values())
        Submission.objects.bulk_create(submissions, ignore_conflicts=True)
        self.log.save()

    def _settle(self, chunk: Chunk) -> None:
        """Bring everything derived in line with the chunk's revisions and status."""
        chunk.title = title_of(chunk.kind, chunk.latest.content)
        chunk.claimed_by, chunk.claimed_until = "", None
        chunk.pending_since, chunk.waited = status.pending_since(chunk), status.waited(chunk)
        if memory := chunk.memory:
            embedded = memory.text_to_embed()
            memory.take(chunk.held.content)
            if memory.text_to_embed() != embedded:
                memory.vector, memory.vector_model = None, ""
                memory.worked = memory.failed = 0
            memory.status = status.memory_status(chunk, memory)
            memory.version, memory.updated_at = self.actor.project.version, self.log.now
            self.keep(memory)

    def _move_replacement(self, chunk: Chunk, before: str | None) -> None:
        """Supersede what the approved revision now names, and bring back what it no longer does."""
        after = _replaced_by(chunk)
        if after == before or (chunk.memory and chunk.memory.superseded_by):
            return
        self._bring_back(before, replaced_by=chunk)
        # If it has been replaced already, this takes the place of its replacement, so that only one is served.
        line = self.line_from(after, until=chunk)
        if line and memory_of(line[-1]).superseded_by != chunk.uid:
            self.set_replacement(line[-1], chunk.uid)

    def _bring_back(self, uid: str | None, *, replaced_by: Chunk) -> None:
        line = self.line_from(uid, until=replaced_by)
        if line and memory_of(last := line[-1]).superseded_by == replaced_by.uid:
            self.set_replacement(last, None)
            if last.approved_id is None and last.status != Status.REVOKED:  # it was turned down while superseded
                self._bring_back(last.latest.content["supersedes"], replaced_by=last)

    def _find(self, uid: UUID) -> Chunk | None:
        chunk = self._chunks.get(uid) or chunks_to_change(self.actor.project).filter(uid=uid).first()
        return chunk and self.track(chunk)

    def _heir_of(self, erased: UUID, until: Chunk | None) -> UUID | None:
        """Return the memory that first took an erased one's place, if any still holds it."""
        stored = chunks_to_change(self.actor.project).filter(
            memory__project=self.actor.project, memory__supersedes=erased
        )
        known = [*map(self.track, stored), *self._chunks.values()]  # this batch's approvals are not stored yet
        heirs = [each for each in known if _replaced_by(each) == str(erased)]
        heirs.sort(key=lambda each: (memory_of(each).approved_at, each is until))
        if heirs and heirs[0] is not until:
            return heirs[0].uid
        # Its replacement may have been erased too, or name an earlier link of the chain. The log remembers.
        events = Event.objects.filter(project=self.actor.project, subject=erased)
        moves = [event for event in events if event.action in ("memory.superseded", "memory.reinstated")]
        last = max(moves, key=lambda event: event.seq, default=None)
        if last is None or last.action != "memory.superseded":
            return None
        heir = self._find(uid := UUID(last.facts["data"]["by"]))
        return uid if heir is None or _replaced_by(heir) else None


def title_of(kind: str, content: Content) -> str:
    if kind == OUTPUT:
        return headline(content["prompt"] or content["response"] or content["final_code"])
    return summary_of(kind, content)


def _replaced_by(chunk: Chunk) -> str | None:
    return chunk.approved.content.get("supersedes") if chunk.approved else None


def memory_of(chunk: Chunk) -> Memory:
    assert chunk.memory is not None
    return chunk.memory
