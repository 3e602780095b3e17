"""The text that an agent puts in its prompt."""

import heapq
from dataclasses import dataclass

from memory_site.lib.budget import Budget
from memory_site.lib.prompt import Item, Prompt, fit
from memory_site.lib.text import clip
from projects.actor import Actor
from projects.history import DEFAULT_WINDOW, as_turns, recent_messages, turns_for
from projects.models import Kind, Memory, Message, Project
from projects.models.memory import trusted_statuses
from projects.search.indexes import KINDS
from projects.search.memory import count_awaiting_review, search_memory
from projects.search.messages import search_messages
from projects.search.query import Question
from projects.visibility import conversation_named, visible_conversations

DEFAULT_TOKENS = 2_000
MAX_RELEVANT = 50
MAX_NOTES = 500
MAX_EARLIER = 10
MAX_BUILDS = 3
BEFORE_HISTORY = 5  # this many relevant memories outrank history that was asked for
MESSAGE_CHARS = 1_000

APPROVED = "Approved memory"
UNREVIEWED = "Unreviewed memory (no person has checked it)"
EARLIER = "History: related messages (not reviewed)"
BUILDS = "History: recent builds (not reviewed)"
RECENT = "History: recent turns (not reviewed)"


@dataclass(frozen=True)
class Context:
    prompt: Prompt
    awaiting_review: int


def build_context(
    actor: Actor,
    *,
    query: str = "",
    conversation: str = "",
    learner: str | None = None,
    history: bool = False,
    context_window: int = DEFAULT_WINDOW,
    max_tokens: int | None = None,
    max_chars: int | None = None,
) -> Context:
    """Build a prompt: pinned notes, what is relevant to the query (or the newest notes), then history if asked."""
    project = actor.project
    question = Question(query) if query.strip() else None
    budget = Budget.of(max_tokens, max_chars, default_tokens=DEFAULT_TOKENS)
    longest = int(max(80, min(MESSAGE_CHARS, budget.tokens, budget.chars / 3)))
    pinned = [_memory(project, note, {"pinned": 1}) for note in _pinned(project)]
    if question:
        hits = search_memory(project, question, KINDS, MAX_RELEVANT)
        relevant = [_memory(project, hit.row, hit.why) for hit in hits if not hit.row.pinned]
    else:
        notes = Memory.objects.served(project).filter(kind=Kind.NOTE, pinned=False).defer("vector")
        relevant = [_memory(project, note, {}) for note in notes.order_by("-id")[:MAX_NOTES]]
    past = _history(actor, conversation, learner, turns_for(context_window), longest) if conversation or history else []
    if history and question:
        shown = {item.source["id"] for item in past if item.section == RECENT}
        earlier = search_messages(actor, question, MAX_EARLIER, learner=learner)
        past += [_message(EARLIER, hit.row, hit.why, longest) for hit in earlier if hit.id not in shown]
    items = [*pinned, *relevant[:BEFORE_HISTORY], *past, *relevant[BEFORE_HISTORY:]]
    prompt = fit(items, budget, sections=[APPROVED, UNREVIEWED, EARLIER, BUILDS, RECENT])
    return Context(prompt, count_awaiting_review(actor, question, KINDS) if question else 0)


def _pinned(project: Project) -> list[Memory]:
    """Return the pinned notes. The trust filter comes last: in the query, SQLite would read every approved note."""
    notes = Memory.objects.filter(project__in=trusted_statuses(project), kind=Kind.NOTE, pinned=True)
    served = (note for note in notes.defer("vector").iterator(MAX_NOTES) if note.is_served_in(project))
    return heapq.nsmallest(MAX_NOTES, served, key=lambda note: note.pk)


def _history(actor: Actor, name: str, learner: str | None, turns: int, longest: int) -> list[Item]:
    """Return the named conversation or else the latest, newest first, and then the last builds."""
    latest = visible_conversations(actor).filter(learner=learner or "").order_by("-version", "-id")
    conversation = conversation_named(actor, name, learner) if name else latest.first()
    messages = recent_messages(conversation, turns) if conversation else []
    # A turn's request comes before its replies, so that a long run of tool output cannot push it out.
    newest_first = [each for turn in reversed(as_turns(messages)) for each in [turn.first, *turn.messages[:0:-1]]]
    items = [_message(RECENT, message, {}, longest) for message in newest_first]
    for build in actor.project.builds.order_by("-id")[:MAX_BUILDS]:
        source = {"kind": "build", "id": build.pk, "reviewed": False, "why": {}}
        items.append(Item(BUILDS, f"{build} {build.created_at:%Y-%m-%d}", build.summary, source, (build.pk,)))
    return items


def _memory(project: Project, memory: Memory, why: dict[str, float]) -> Item:
    shared = memory.project_id != project.pk
    label = str(memory)
    if memory.kind == Kind.NOTE:
        label += f" {memory.category}"
    if shared:
        label += " shared"
    source = {"kind": memory.kind, "id": memory.pk, "reviewed": memory.reviewed, "shared": shared, "why": why}
    return Item(APPROVED if memory.reviewed else UNREVIEWED, label, memory.full_text, source)


def _message(section: str, message: Message, why: dict[str, float], longest: int) -> Item:
    text = f"{message.speaker or message.role}: {clip(message.content, longest)}\n{message.build_summary}"
    role = message.role if message.role in ("user", "assistant", "system", "tool") else "other"
    label = f"{message} {role}"
    if section == EARLIER:
        label += f" {message.created_at:%Y-%m-%d}"
    source = {"kind": message.kind, "id": message.pk, "reviewed": False, "why": why}
    return Item(section, label, text, source, (message.created_at, message.pk))
