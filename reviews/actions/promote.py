"""Keeping what a review taught, as a snippet or a fix."""

import json
from collections import defaultdict
from collections.abc import Iterable
from typing import Any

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
    failed = Run.objects.filter(revision__chunk=chunk, revision__number__lt=chunk.latest.number).exclude(error="")
    for run in failed.select_related("revision").order_by("-revision__number"):
        before = answer_in(run.revision.content)
        if run.revision.content["prompt"] == content["prompt"] and before.text != answer.text:
            return lessons | {
                Kind.FIX: about | {"error": run.error, "original_code": before.text, "fixed_code": answer.text}
            }
    return lessons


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
        KeptMemory.objects.get_or_create(revision=chunk.latest, memory_id=outcome.memory.pk)
    return outcome.memory


def kept_from(chunks: Iterable[Chunk | int]) -> QuerySet[Memory]:
    links = KeptMemory.objects.filter(revision__chunk__in=chunks)
    return Memory.objects.filter(pk__in=links.values("memory")).defer("vector").order_by("id")


def link_kept_memory(project: Project) -> None:
    """Release 0.1.0 did not record where a memory was kept from. Its description and its code tell."""
    firsts = Revision.objects.filter(chunk__project=project, chunk__kind__in=[Kind.SNIPPET, Kind.FIX], number=1)
    unlinked = firsts.filter(author__startswith="user:", chunk__memory__kept_from=None)
    memories: dict[str, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))  # by description, then code
    for pk, text in unlinked.values_list("chunk__memory", "text").iterator():
        content = json.loads(text)
        if content["description"]:
            memories[content["description"]][sha256(content.get("code") or content["fixed_code"])].append(pk)
    if not memories:
        return
    approvals = Decision.objects.filter(chunk__project=project, chunk__kind=OUTPUT, verdict=Verdict.APPROVE)
    links = []
    for revision in Revision.objects.filter(pk__in=approvals.values("revision")).select_related("chunk").iterator():
        if by_code := memories.get(_description(revision.chunk, revision.content)):
            code = sha256(answer_in(revision.content).text)
            links += [KeptMemory(revision=revision, memory_id=pk) for pk in by_code.get(code, [])]
    KeptMemory.objects.bulk_create(links)


def _description(chunk: Chunk, content: Content) -> str:
    return headline(content["prompt"]) or approved_label(active_decisions(chunk), chunk.approved_id) or chunk.key
