"""Keeping what a review taught, as a snippet or a fix."""

import json
from collections import defaultdict
from collections.abc import Iterable
from typing import Any
from uuid import UUID

from django.db.models import QuerySet

from memory_site.lib.answers import CODE, answer_in
from memory_site.lib.api.serializers import validated
from memory_site.lib.digests import canonical, sha256
from memory_site.lib.errors import Conflict
from memory_site.lib.text import headline
from memory_site.lib.transactions import from_first_write
from projects.actions.memory import add_memories
from projects.actor import Actor
from projects.inputs import MEMORY_INPUTS
from projects.models import Kind, Memory, Project
from projects.models.content import Content
from reviews.changes import memory_of
from reviews.models import OUTPUT, Chunk, Decision, KeptMemory, Revision, Run, Status, Verdict
from reviews.status import active_decisions, approved_label
from reviews.visibility import visible_chunk


def lessons_of(chunk: Chunk) -> dict[str, dict[str, Any]]:
    """The memory that an approved chunk could become, by kind."""
    if chunk.kind != OUTPUT or chunk.status != Status.APPROVED:
        return {}
    content = chunk.latest.content
    if (answer := answer_in(content)).form != CODE:
        return {}
    about = {"description": _description(chunk, content), "language": answer.language}
    lessons: dict[str, dict[str, Any]] = {Kind.SNIPPET: about | {"code": answer.text}}
    if run := _failure_before(chunk.latest):
        before = answer_in(run.revision.content)
        lessons[Kind.FIX] = about | {"error": run.error, "original_code": before.text, "fixed_code": answer.text}
    return lessons


def _failure_before(revision: Revision) -> Run | None:
    """Return the last failed run of other code for the same prompt."""
    failed = Run.objects.filter(revision__chunk=revision.chunk_id, revision__number__lt=revision.number)
    for run in failed.exclude(error="").select_related("revision").order_by("-revision__number"):
        before, after = run.revision.content, revision.content
        if before["prompt"] == after["prompt"] and answer_in(before).text != answer_in(after).text:
            return run
    return None


def _sources(revision: Revision, memory: Content) -> list[Revision]:
    """Return the revisions whose text a kept memory holds. A fix also holds the code that failed."""
    if "original_code" not in memory:
        return [revision]
    earlier = Revision.objects.filter(chunk=revision.chunk_id, number__lt=revision.number)
    return [revision, *(each for each in earlier if answer_in(each.content).text == memory["original_code"])]


def digest_of(lesson: dict[str, Any]) -> str:
    return sha256(canonical(lesson))


def promote(
    *, actor: Actor, chunk_id: int, kind: str, revision: int | None = None, digest: str | None = None
) -> Memory:
    """Keep a lesson. A page sends the `digest` of what it showed, as an error can change without a new revision."""
    actor.must_review()
    chunk = visible_chunk(actor, chunk_id)
    lesson = lessons_of(chunk).get(kind)
    if lesson is None:
        need = "approved code" if kind == Kind.SNIPPET else "approved code that replaced code with an error"
        raise Conflict(f"A {kind} needs {need}.")
    was_shown = revision in (None, chunk.latest.number) and digest in (None, digest_of(lesson))
    with from_first_write():
        [outcome] = add_memories(actor=actor, kind=kind, items=[validated(MEMORY_INPUTS[kind], lesson)])
        if not (was_shown and Chunk.objects.filter(pk=chunk.pk, approved=chunk.latest_id).exists()):
            raise Conflict("It has changed since you opened it. Read it again before keeping it.")
        if outcome.created:  # a memory that was there already owes nothing to this chunk
            for source in _sources(chunk.latest, lesson):
                KeptMemory.objects.create(revision=source, memory_id=outcome.memory.pk)
    return outcome.memory


def kept_from(chunks: Iterable[Chunk | int]) -> QuerySet[Memory]:
    links = KeptMemory.objects.filter(revision__chunk__in=chunks)
    return Memory.objects.filter(pk__in=links.values("memory")).defer("vector").order_by("id")


def link_kept_memory(project: Project) -> None:
    """Release 0.1.0 did not record where a memory was kept from. Its text tells, if it came after the approval."""
    firsts = Revision.objects.filter(chunk__project=project, chunk__kind__in=[Kind.SNIPPET, Kind.FIX], number=1)
    unlinked = firsts.filter(author__startswith="user:", chunk__memory__kept_from=None)
    memories: dict[str, list[UUID]] = defaultdict(list)  # their first revisions, by the digest of their code
    for pk, text in unlinked.values_list("id", "text").iterator():
        content = json.loads(text)
        if content["description"] and not (content.get("tags") or content.get("context")):
            memories[sha256(content.get("code") or content["fixed_code"])].append(pk)
    if not memories:
        return
    approvals = Decision.objects.filter(chunk__project=project, chunk__kind=OUTPUT, verdict=Verdict.APPROVE)
    links = []
    for approval in approvals.select_related("chunk", "revision").iterator():
        chunk, revision = approval.chunk, approval.revision
        descriptions = [headline(revision.content["prompt"]) or name for name in (chunk.label, chunk.key)]
        later = project.events.filter(action="chunk.submitted", seq__gt=approval.seq)
        for pk in memories.get(sha256(answer_in(revision.content).text), []):
            first = firsts.select_related("chunk").get(pk=pk)
            if first.content["description"] in descriptions and later.filter(subject=first.chunk.uid).exists():
                sources = _sources(revision, first.content)
                links += [KeptMemory(revision=each, memory=memory_of(first.chunk)) for each in sources]
    KeptMemory.objects.bulk_create(links, ignore_conflicts=True)


def _description(chunk: Chunk, content: Content) -> str:
    return headline(content["prompt"]) or approved_label(active_decisions(chunk), chunk.approved_id) or chunk.key
