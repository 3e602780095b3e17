"""What a tutor is told about a learner."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from django.utils import timezone

from learners.models import ConceptState, Definition, Episode, Learner, Milestone, Preferences, Record, Session, Thread
from learners.recall import worth_recalling
from memory_site.lib.budget import Budget
from memory_site.lib.counters import count
from memory_site.lib.prompt import Item, Prompt, fit
from memory_site.lib.search.words import words_of
from memory_site.lib.text import clip
from projects.actor import Actor
from projects.context import DEFAULT_TOKENS
from projects.search.query import Question

MAX_RECORD_LENGTH = 700  # characters of any one record
MAX_EPISODES = 10
MAX_CONSIDERED = 100  # concepts and definitions, of which the query picks a few

# Each part of the answer, and its heading in the text.
SECTIONS = {
    "preferences": "History: how they learn",
    "sessions": "History: recent sessions",
    "due": "History: due for review",
    "concepts": "History: where they stand",
    "threads": "History: open questions",
    "episodes": "History: episodes",
    "definitions": "History: in their own words",
    "milestones": "History: milestones to acknowledge",
}


@dataclass
class LearnerContext:
    prompt: Prompt
    parts: dict[str, list[Any]] = field(default_factory=dict)  # the records that are in the text


def build_learner_context(
    actor: Actor,
    learner: Learner | None,
    *,
    query: str = "",
    max_tokens: int | None = None,
    max_chars: int | None = None,
) -> LearnerContext:
    question = Question(query) if query.strip() else None
    found = _gather(actor, learner, question) if learner else {}
    # The best of each part comes before the second best of any, with episodes given two turns to one.
    ranked = [
        (rank / 2 if part == "episodes" else rank, part, each)
        for part in found
        for rank, each in enumerate(found[part])
    ]
    ranked.sort(key=lambda entry: (entry[0], entry[1] != "episodes"))
    items = [_item(part, row, why) for _, part, (row, why) in ranked]
    prompt = fit(items, Budget.of(max_tokens, max_chars, default_tokens=DEFAULT_TOKENS), sections=[*SECTIONS.values()])
    parts = defaultdict(list)
    for item in prompt.items:
        item.source["row"].learner = learner
        parts[item.source["part"]].append(item.source["row"])
    return LearnerContext(prompt, parts)


def count_retrievals(actor: Actor, context: LearnerContext) -> None:
    """Count the episodes as retrieved. Call it when a tutor is given the context, not when somebody looks at it."""
    episodes = context.parts.get("episodes", [])
    if episodes and actor.can_write:
        count(Episode, "retrieval_count", [each.pk for each in episodes])
        for episode in episodes:
            episode.retrieval_count += 1


def _gather(
    actor: Actor, learner: Learner, question: Question | None
) -> dict[str, list[tuple[Record, dict[str, float]]]]:
    states = ConceptState.objects.filter(learner=learner).select_related("concept").defer("concept__ease")
    due = list(states.filter(due_at__lte=timezone.now()).order_by("due_at")[:5])
    recent = states.exclude(pk__in=[state.pk for state in due]).order_by("-updated_at")[:MAX_CONSIDERED]
    definitions = Definition.objects.filter(learner=learner).order_by("-updated_at")[:MAX_CONSIDERED]
    rows = {
        "sessions": Session.objects.filter(learner=learner).order_by("-timestamp", "-id")[:3],
        "preferences": [each for each in Preferences.objects.filter(learner=learner) if each.statements],
        "due": due,
        "threads": Thread.objects.filter(learner=learner, status="active").order_by("-last_touched")[:3],
        "concepts": _asked_about_first(recent, "display_name", question)[:6],
        "definitions": _asked_about_first(definitions, "term", question)[:3],
        "milestones": Milestone.objects.filter(learner=learner, acknowledged=False).order_by("-id")[:2],
    }
    episodes = [(hit.row, hit.why) for hit in worth_recalling(actor.project, learner, question, MAX_EPISODES)]
    return {"episodes": episodes} | {part: [(row, {}) for row in found] for part, found in rows.items()}


def _asked_about_first(rows: Iterable[Record], name: str, question: Question | None) -> list[Record]:
    asked = set(question.words if question else [])
    return sorted(rows, key=lambda row: asked.isdisjoint(words_of(getattr(row, name)))) if asked else list(rows)


def _item(part: str, row: Record, why: dict[str, float]) -> Item:
    label, text = _describe(row)
    source = {"kind": row._meta.model_name, "id": row.pk, "reviewed": False, "why": why, "part": part, "row": row}
    return Item(SECTIONS[part], label, text, source)


def _describe(row: Any) -> tuple[str, str]:
    """Return the record's label, which holds none of users' text, and its text."""
    match row:
        case Episode():
            return f"{row.type} {row.timestamp:%Y-%m-%d}", clip(row.content, MAX_RECORD_LENGTH)
        case Session():
            summary = clip(row.narrative_summary or ", ".join(row.topics) or "No summary.", MAX_RECORD_LENGTH)
            unresolved = [f"Unresolved: {clip(each, 200)}" for each in row.unresolved_questions[:2]]
            return f"session {row.timestamp:%Y-%m-%d}, {row.engagement_level}", "\n".join([summary, *unresolved])
        case ConceptState():
            basis = "teacher says" if row.teacher_level else "answers show" if row.attempts else "tutor says"
            return f"{basis} {row.standing}" if row.level or row.attempts else "seen", row.display_name
        case Thread():
            return "question", clip(row.question, MAX_RECORD_LENGTH)
        case Definition():
            return "definition", clip(f"{row.term}: {row.definition}", MAX_RECORD_LENGTH)
        case Milestone():
            return row.type, clip(row.title, MAX_RECORD_LENGTH)
    return "stated", clip("; ".join(row.statements), MAX_RECORD_LENGTH)
