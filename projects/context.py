"""The text that an agent puts in its prompt."""

from dataclasses import dataclass

from memory_site.lib.budget import Budget
from memory_site.lib.prompt import Item, Prompt, fit
from projects.models import Kind, Memory, Project
from projects.search.memory import KINDS, count_awaiting_review, search_memory
from projects.search.query import Question

DEFAULT_TOKENS = 2_000
MOST_RELEVANT = 50
MOST_NOTES = 500
APPROVED = "Approved memory"
UNREVIEWED = "Unreviewed memory (no person has checked it)"


@dataclass(frozen=True)
class Context:
    prompt: Prompt
    awaiting_review: int


def build_context(
    project: Project, *, query: str = "", max_tokens: int | None = None, max_chars: int | None = None
) -> Context:
    """Pinned notes, then what is relevant to the query, or with no query the newest notes."""
    served = Memory.objects.served(project).defer("vector")
    items = [_item(note, {"pinned": 1}) for note in served.filter(pinned=True).order_by("id")[:MOST_NOTES]]
    awaiting = 0
    if query.strip():
        question = Question(query)
        hits = search_memory(project, question, KINDS, MOST_RELEVANT)
        items += [_item(hit.row, hit.why) for hit in hits if not hit.row.pinned]
        awaiting = count_awaiting_review(project, question, KINDS)
    else:
        items += [_item(note, {}) for note in served.filter(kind=Kind.NOTE, pinned=False).order_by("-id")[:MOST_NOTES]]
    budget = Budget.of(max_tokens, max_chars, default_tokens=DEFAULT_TOKENS)
    return Context(fit(items, budget, sections=[APPROVED, UNREVIEWED]), awaiting)


def _item(memory: Memory, why: dict[str, float]) -> Item:
    label = f"{memory} {memory.category}" if memory.kind == Kind.NOTE else str(memory)
    source = {"kind": memory.kind, "id": memory.pk, "reviewed": memory.reviewed, "why": why}
    return Item(APPROVED if memory.reviewed else UNREVIEWED, label, memory.full_text, source)
