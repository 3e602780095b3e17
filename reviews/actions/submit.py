"""Submitting generated output, and reporting how it ran."""

import re
from collections.abc import Sequence

from django.db.models import Model

from memory_site.lib.answers import as_prompt
from memory_site.lib.errors import Conflict, Forbidden, Invalid
from memory_site.lib.types import Values
from projects.actor import Actor
from projects.models.content import Content
from reviews.changes import Changes, chunks_to_change
from reviews.models import OUTPUT, Chunk, Revision, Run, Status
from reviews.models.revisions import OUTPUT_FIELDS
from reviews.status import active_decisions, approved_label
from reviews.visibility import RevisionVisibility

DETAILS = ["label", "agent", "uncertainty", "session_id", "review_mode", "runtime_mode"]
EXECUTION = ["execution_status", "output", "error"]
EMPTY = dict.fromkeys(OUTPUT_FIELDS, "")
_ABSOLUTE = re.compile(r"[/\\~]|[A-Za-z]:")


def submit_chunks(*, actor: Actor, items: Sequence[Values], by_id: bool = False) -> list[tuple[Chunk, bool]]:
    """Upsert on file path and key. Return each chunk, and whether it is new.

    With `by_id`, the caller named the chunk itself, so its key cannot be a coincidence.
    """
    actor.must_write()
    items = [actor.project.scrub(item) for item in items]
    with actor.project.writing():
        submitter = Submitter(Changes(actor), items, by_id=by_id)
        results = [submitter.submit(item) for item in items]
        submitter.changes.save()
    return results


class Submitter:
    def __init__(self, changes: Changes, items: Sequence[Values], *, by_id: bool = False) -> None:
        self.changes, self.actor, self.by_id = changes, changes.actor, by_id
        stored = chunks_to_change(self.actor.project)
        paths, keys = {item.get("file_path", "") for item in items}, {item["key"] for item in items}
        chunks = [changes.track(chunk) for chunk in stored.filter(kind=OUTPUT, file_path__in=paths, key__in=keys)]
        self.chunks = {(chunk.file_path, chunk.key): chunk for chunk in chunks}
        self.visibility = RevisionVisibility(self.actor, chunks)

    def submit(self, item: Values) -> tuple[Chunk, bool]:
        path, key = item.get("file_path", ""), item["key"]
        given, details = _pick(item, OUTPUT_FIELDS), _pick(item, DETAILS)
        chunk = self.chunks.get((path, key))
        created = chunk is None
        if chunk is None:
            if not any(text.strip() for text in given.values()):
                raise Invalid(f"The new chunk {key!r} needs a prompt or a response.", field="prompt")
            chunk = Chunk(project=self.actor.project, file_path=path, key=key, created_at=self.changes.log.now)
            chunk.has_absolute_path = bool(_ABSOLUTE.match(path))
            self.chunks[path, key] = chunk
            revision: Revision | None = self._revise(chunk, EMPTY | given, details)
        else:
            revision = self._resubmit(chunk, given, details)
        if revision is None:
            if _pick(item, [*DETAILS, *EXECUTION, "artifact"]):
                raise Forbidden(f"The chunk {key!r} is another submitter's. Send all its content to share it.")
            return chunk, created
        # An artifact belongs to its revision, and the details to the latest, whose author reads them.
        owns_artifact, owns_details = (self.visibility.is_author(chunk, each) for each in (revision, chunk.latest))
        if not given and ((details and not owns_details) or ("artifact" in item and not owns_artifact)):
            raise Forbidden(f"The chunk {key!r} is another submitter's. You may only report how it ran.")
        if owns_details and (changed := _assign(chunk, details)):
            self.changes.record("chunk.updated", chunk, data={"fields": changed})
        if owns_artifact:
            self._store_run(chunk, revision, "chunk.artifact_stored", _pick(item, ["artifact"]))
        if execution := _pick(item, EXECUTION):
            run = run_of(revision)
            # One reporter's result is never mixed with another's.
            fresh = (
                dict.fromkeys(EXECUTION, "")
                if run and self.actor.is_agent and not self.visibility.can_read_result(chunk, run)
                else {}
            )
            self._store_run(chunk, revision, "chunk.executed", fresh | execution | {"reporter": self.actor.identity})
        if _assign(chunk, {"risk": _risk(chunk)}):
            self.changes.keep(chunk)
        return chunk, created

    def _resubmit(self, chunk: Chunk, given: Content, details: Values) -> Revision | None:
        """Resubmit a chunk. Return the revision that the rest of the item is about, if the actor may see it."""
        shown = self.visibility.revision(chunk)
        if not given:
            return shown
        # Matching the last submission too means that a re-render leaves a reviewer's edit alone.
        for revision in (chunk.submitted, chunk.latest):
            if given.items() <= revision.content.items():
                if EMPTY | given == revision.content:
                    self._credit(chunk, revision)
                    if chunk.status == Status.PENDING and self.actor.is_agent:
                        self.changes.keep(chunk).asked += 1
                return revision if self.visibility.can_read(chunk, revision) else None
        if not chunk.file_path and not self._may_replace(chunk, given):
            raise Conflict(f"{chunk.key!r} is the key of another submitter's work. Choose another.", field="key")
        content = dict(shown.content if shown else EMPTY)
        # A response answers one prompt, and final code comes from one response.
        for position, name in enumerate(OUTPUT_FIELDS):
            if given.get(name, content[name]) != content[name]:
                content |= dict.fromkeys(OUTPUT_FIELDS[position + 1 :], "")
        return self._revise(chunk, content | given, details)

    def _may_replace(self, chunk: Chunk, given: Content) -> bool:
        """Return whether the actor may replace the chunk. With no file, two submitters may share a key by chance."""
        own = {self.actor.identity, self.actor.as_agent().identity, self.actor.key_holder}
        if chunk.submitted.author in own or chunk.submitted.author.startswith("system:"):
            return True
        asked: str = chunk.latest.content["prompt"]
        if chunk.status == Status.DRAFT and as_prompt(given.get("prompt", asked)) == as_prompt(asked):
            return True
        if self.actor.is_agent and chunk.status in (Status.PENDING, Status.CHANGES_REQUESTED):
            return False
        return self.by_id or chunk.revisions.filter(author__in=own, is_edit=False).exists()

    def _revise(self, chunk: Chunk, content: Content, details: Values) -> Revision:
        fresh = {"agent": self.actor.name, "uncertainty": ""}
        if chunk.pk and not self._inherits_details(chunk, content):
            fresh |= {"label": approved_label(active_decisions(chunk), chunk.approved_id), "session_id": ""}
        _assign(chunk, fresh | details)
        revision = self.changes.revise(chunk, content)
        self.visibility.sent[chunk.uid].add(revision.number)
        return revision

    def _inherits_details(self, chunk: Chunk, content: Content) -> bool:
        """Return whether a new revision can keep the label and session without showing an agent unreviewed text."""
        if chunk.submitted.author == self.actor.identity:
            return True
        is_draft = not (content["response"].strip() or content["final_code"].strip())
        return not (self.actor.is_agent or is_draft) or self.visibility.has_public_details(chunk)

    def _credit(self, chunk: Chunk, revision: Revision) -> None:
        if not self.visibility.has_sent(chunk, revision.number):
            self.changes.credit(chunk, revision)
            self.visibility.sent[chunk.uid].add(revision.number)

    def _store_run(self, chunk: Chunk, revision: Revision, action: str, values: Values) -> None:
        if values and _assign(run := run_of(revision) or Run(revision=revision), values):
            self.changes.keep(run)
            if not revision._state.adding:  # otherwise the submission's own event covers it
                self.changes.record(action, chunk, revision=revision)


def run_of(revision: Revision) -> Run | None:
    if revision._state.adding and not Revision.run.is_cached(revision):
        return None
    return getattr(revision, "run", None)


def _risk(chunk: Chunk) -> int:
    run = run_of(chunk.latest)
    failed = run is not None and bool(run.error or run.execution_status.lower() in ("error", "failed"))
    return (3 if failed else 0) + {"high": 2, "medium": 1}.get(chunk.uncertainty, 0)


def _pick(item: Values, names: list[str]) -> Values:
    return {name: item[name] for name in names if name in item}


def _assign(row: Model, values: Values) -> list[str]:
    """Set the values, and name those that differed."""
    changed = [name for name, value in values.items() if getattr(row, name) != value]
    for name in changed:
        setattr(row, name, values[name])
    return changed
