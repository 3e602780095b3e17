"""Keeping what a review taught, as a snippet or a fix."""

from typing import Any

from memory_site.lib.answers import CODE, answer_in
from memory_site.lib.api.serializers import validated
from memory_site.lib.errors import Conflict
from memory_site.lib.text import headline
from projects.actions.memory import add_memories
from projects.actor import Actor
from projects.inputs import MEMORY_INPUTS
from projects.models import Kind, Memory
from reviews.models import OUTPUT, Chunk, Run, Status
from reviews.reading import visible_chunk


def lessons_of(chunk: Chunk) -> dict[str, dict[str, Any]]:
    """The memory that an approved chunk could become, by kind."""
    if chunk.kind != OUTPUT or chunk.status != Status.APPROVED:
        return {}
    content = chunk.latest.content
    if (answer := answer_in(content)).form != CODE:
        return {}
    about = {"description": headline(content["prompt"]) or chunk.label or chunk.key, "language": answer.language}
    lessons: dict[str, dict[str, Any]] = {Kind.SNIPPET: about | {"code": answer.text}}
    failed = Run.objects.filter(revision__chunk=chunk, revision__number__lt=chunk.latest.number).exclude(error="")
    for run in failed.select_related("revision").order_by("-revision__number"):
        before = answer_in(run.revision.content)
        if run.revision.content["prompt"] == content["prompt"] and before.text != answer.text:
            return lessons | {
                Kind.FIX: about | {"error": run.error, "original_code": before.text, "fixed_code": answer.text}
            }
    return lessons


def promote(*, actor: Actor, chunk_id: int, kind: str) -> Memory:
    actor.must_review()
    lesson = lessons_of(visible_chunk(actor, chunk_id)).get(kind)
    if lesson is None:
        need = "approved code" if kind == Kind.SNIPPET else "approved code that replaced code with an error"
        raise Conflict(f"A {kind} needs {need}.")
    return add_memories(actor=actor, kind=kind, items=[validated(MEMORY_INPUTS[kind], lesson)])[0].memory
