"""Everything that the queue shows about one chunk."""

import json
from dataclasses import dataclass
from datetime import datetime
from typing import Any
from urllib.parse import urlencode

from django.utils import timezone
from django.utils.functional import cached_property

from memory_site.lib.answers import Answer, answer_in
from memory_site.lib.render.diff import Block, diff
from memory_site.lib.render.hidden import has_hidden
from memory_site.lib.render.markdown import first_language
from memory_site.lib.timezones import format_exact
from memory_site.lib.types import Values
from projects.actor import Actor
from projects.models import Memory
from projects.models.content import Content
from projects.search.query import Hit
from projects.search.similar import similar_approved
from reviews.actions.promote import digest_of, kept_from, lessons_of
from reviews.actions.submit import run_of
from reviews.audit.entries import Entry, history_of
from reviews.changes import text_of
from reviews.display import as_plain_text, replaced_by
from reviews.models import OUTPUT, Chunk, Event, Revision, Run, Status
from reviews.status import is_answered

MAX_EVENTS = 50
MAX_TURNS = 200
MAX_SIDE_CHARS = 20_000  # of transcripts and artifacts; what is under review is never cut
LANGUAGE_OF_SUFFIX = {"rmd": "r", "qmd": "r", "ipynb": "python"}


@dataclass
class ChunkDetail:
    actor: Actor
    chunk: Chunk
    seen: int | None = None  # the revision that the reviewer tried to decide on, if it was stale

    @property
    def content(self) -> Content:
        return self.chunk.latest.content

    @cached_property
    def run(self) -> Run | None:
        return run_of(self.chunk.latest)

    @property
    def has_hidden_characters(self) -> bool:
        return has_hidden(text_of(self.chunk.kind, self.content))

    @property
    def shown_query(self) -> str:
        return urlencode({"revision": self.chunk.latest.number, "as_of": self.actor.project.event_count})

    @property
    def is_served_unreviewed(self) -> bool:
        memory = self.chunk.memory
        return bool(memory and not memory.reviewed and memory.is_served_in(self.actor.project))

    @property
    def awaits_others(self) -> bool:
        """Whether the reader has approved it, and approving again would change nothing."""
        endorsers = self.chunk.endorsed_by
        return self.actor.identity in endorsers and len(endorsers) < self.actor.project.quorum

    @property
    def has_expired(self) -> bool:
        expiry = self.content.get("expires_at")
        return bool(expiry and datetime.fromisoformat(expiry) <= timezone.now())

    @property
    def language(self) -> str:
        suffix = self.chunk.file_path.rpartition(".")[2].lower()
        return first_language(self.content["response"]) or LANGUAGE_OF_SUFFIX.get(suffix, suffix)

    @property
    def answer(self) -> Answer | None:
        """What saveback would write."""
        return answer_in(self.content) if self.chunk.file_path and is_answered(self.chunk) else None

    @cached_property
    def lessons(self) -> dict[str, Values]:
        return lessons_of(self.chunk) if self.actor.can_review else {}

    def lesson_digests(self) -> dict[str, str]:
        return {kind: digest_of(lesson) for kind, lesson in self.lessons.items()}

    @cached_property
    def replaced(self) -> list[Memory]:
        return replaced_by(self.chunk, self.content.get("supersedes"))

    @cached_property
    def kept(self) -> list[Memory]:
        return list(kept_from([self.chunk])) if self.chunk.kind == OUTPUT else []

    def similar(self) -> list[Hit]:
        memory = self.chunk.memory
        if memory is None or self.chunk.status != Status.PENDING:
            return []
        return [hit for hit in similar_approved(self.actor.project, memory) if hit.row not in self.replaced]

    def comparisons(self) -> list[Values]:
        """Return the latest revision against the one just read, the approved one and the one before."""
        latest, approved = self.chunk.latest, self.chunk.approved
        if latest.number == 1:
            return []
        undone_edits = self.chunk.decisions.filter(undone=True, revision__is_edit=True).values("revision")
        before = self.chunk.revisions.filter(number__lt=latest.number).exclude(pk__in=undone_edits)
        previous = before.order_by("number").values_list("number", flat=True).last()
        titles: dict[Any, str] = {previous: "the previous", approved and approved.number: "approved"}
        titles[self.seen] = "the one you read"
        earlier = self.chunk.revisions.filter(number__in=titles.keys() - {None, latest.number}).order_by("-number")
        return [{"number": old.number, "title": titles[old.number], "fields": self._diff(old)} for old in earlier]

    @cached_property
    def artifact(self) -> Values:
        return self.run.artifact if self.run and isinstance(self.run.artifact, dict) else {}

    @property
    def model(self) -> str:
        return _clip(self.artifact.get("model") or "")[:100]

    @property
    def raw_artifact(self) -> str:
        return _clip(self.run.artifact) if self.run and self.run.artifact is not None else ""

    def transcript(self) -> list[dict[str, str]]:
        return self._records("transcript", "content")

    def retries(self) -> list[dict[str, str]]:
        return self._records("retries", "note")

    def timeline(self) -> list[Entry]:
        events = Event.objects.filter(project=self.chunk.project_id, subject=self.chunk.uid).select_related("detail")
        return history_of(self.chunk, sorted(events.order_by("-seq")[:MAX_EVENTS], key=_when))

    def _records(self, name: str, default_field: str) -> list[dict[str, str]]:
        """An artifact is any JSON, so take whatever shape is there."""
        value = self.artifact.get(name) or []
        records = value[:MAX_TURNS] if isinstance(value, list) else [value]
        records = [record if isinstance(record, dict) else {default_field: record} for record in records]
        return [{key: _clip(part) for key, part in record.items() if part is not None} for record in records]

    def _diff(self, old: Revision) -> dict[str, list[Block]]:
        changed = [name for name, value in self.content.items() if value != old.content[name]]
        return {name: diff(self._shown(name, old.content), self._shown(name, self.content)) for name in changed}

    def _shown(self, name: str, content: Content) -> str:
        value = content[name]
        if name == "supersedes" and value:
            return str(self._memory(value) or "an erased memory")
        if name == "expires_at" and value:
            return format_exact(datetime.fromisoformat(value))
        return as_plain_text(value)

    def _memory(self, uid: str | None) -> Memory | None:
        return Memory.objects.filter(project=self.chunk.project_id, uid=uid).first() if uid else None


def _when(event: Event) -> tuple[datetime, int]:
    return event.created_at, event.seq  # imported events keep their own times


def _clip(value: object) -> str:
    text = value if isinstance(value, str) else json.dumps(value, indent=2, ensure_ascii=False)
    return text if len(text) <= MAX_SIDE_CHARS else text[:MAX_SIDE_CHARS] + "\n… (the API has the rest)"
