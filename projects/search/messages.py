"""Ranks messages. What answers a question is often beside the message that matches it.

The weights are rounded coefficients of a listwise logistic fit; docs/benchmarks.md has the method.
"""

import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from django.db.models import QuerySet
from numpy.typing import NDArray

from memory_site.lib.search.cache import open_index
from memory_site.lib.search.corpus import Corpus, Entry, best
from memory_site.lib.search.keywords import Mask, Scores, Slots
from memory_site.lib.search.words import words_of
from memory_site.lib.text import fold
from projects.actor import Actor
from projects.models import Conversation, Message
from projects.search.indexes import ProjectIndex
from projects.search.periods import periods_in
from projects.search.query import UNRELATED, Hit, Question, reread, top_hits
from projects.search.vectors import usable
from projects.visibility import conversation_named, visible_conversations

SEEDS = 150
SITTING_GAP = 3_600  # a longer silence, in seconds, starts a new sitting
DAY = 86_400
SCALE = 1 / 16  # brings scores into the range of memory's, so the two can share a list

ASKS, ENDS_ASKING, PERSONAL, DATED = 1, 2, 4, 8
_PERSONAL = frozenset({"i", "me", "my", "we", "our"})
_DATED = frozenset(
    {"yesterday", "today", "tonight", "tomorrow", "ago", "last", "next", "recently", "just", "since", "weekend"}
    | {"week", "month", "year", "years", "monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"}
)
_ASKS_WHEN = re.compile(r"\W*(?:when|how long|(?:in |on )?(?:what|which) (?:year|month|day|date))\b", re.IGNORECASE)
_NAME = re.compile(r"\b(\w+)(?:['’]s\b)?")
_NOT_NAMES = frozenset({"", "user", "assistant", "system", "tool", "agent", "the", "a"})


@dataclass(frozen=True)
class MessageIndex(ProjectIndex):
    """Each learner's conversations are an index of their own, so one never turns up in another's search."""

    learner: str = ""
    traits = {"conversation": "i8", "time": "f8", "speaker": "u4", "length": "f4", "signs": "u1"}

    def rows(self) -> QuerySet[Message]:
        return Message.objects.filter(conversation__in=self.project.conversations.filter(learner=self.learner))

    def changes(self, since: int) -> Iterator[Entry]:
        changed = Message.objects.filter(project=self.project, version__gt=since, conversation__learner=self.learner)
        rows = self.rows() if since < 0 else changed
        columns = ["id", "conversation", "created_at", "speaker", "content", "vector", "vector_model"]
        for pk, conversation, created_at, speaker, content, vector, model in rows.values_list(*columns).iterator():
            traits = (conversation, created_at.timestamp(), _name_code(speaker), len(content), _signs(content))
            yield Entry(pk, words_of(content), usable(vector, model), traits)


def _signs(content: str) -> int:
    words = set(re.findall(r"[a-z]+", content[:2_000].lower()))
    signs = 0
    if "?" in content:
        signs |= ASKS
    if content.rstrip().endswith("?"):
        signs |= ENDS_ASKING
    if not words.isdisjoint(_PERSONAL):
        signs |= PERSONAL
    if not words.isdisjoint(_DATED):
        signs |= DATED
    return signs


def _name_code(speaker: str) -> int:
    name = next(iter(re.findall(r"\w+", fold(speaker))), "")
    return 0 if name in _NOT_NAMES else zlib.crc32(name.encode())


@dataclass(frozen=True)
class Layout:
    """The messages in the order they were said, split into sittings."""

    slots: Slots
    place: NDArray[np.intp]  # of each slot in `slots`
    sitting: NDArray[np.intp]  # of each place
    speakers: set[int]
    years: range

    def around(self, slots: Slots, offsets: list[int]) -> tuple[Slots, Mask]:
        """Return, for each offset, the slots that many turns away, and whether they are in the same sitting."""
        wanted = self.place[slots] + np.array(offsets)[:, None]
        places = wanted.clip(0, len(self.slots) - 1)
        return self.slots[places], (places == wanted) & (self.sitting[places] == self.sitting[self.place[slots]])


def _lay_out(corpus: Corpus) -> Layout:
    slots = np.flatnonzero(corpus["alive"])
    slots = slots[np.lexsort([corpus[name][slots] for name in ("id", "conversation")])]
    place = np.zeros(len(corpus), np.intp)
    place[slots] = np.arange(len(slots))
    times = corpus["time"][slots]
    breaks = (np.diff(corpus["conversation"][slots]) != 0) | (np.abs(np.diff(times)) > SITTING_GAP)
    first, last = (1970 + int(moment // (365.2425 * DAY)) for moment in (times.min(), times.max()))
    speakers = set(np.unique(corpus["speaker"]).tolist()) - {0}
    return Layout(slots, place, np.r_[0, breaks.cumsum()], speakers, range(max(first, last - 20) - 1, last + 2))


def search_messages(
    actor: Actor, question: Question, limit: int, conversation: str = "", learner: str | None = None
) -> list[Hit]:
    """Search in one conversation, in one learner's, or else in those that belong to no learner."""
    project, within = actor.project, conversation_named(actor, conversation, learner) if conversation else None
    learner = within.learner if within else learner or ""
    if (conversation and not within) or (learner and not visible_conversations(actor).filter(learner=learner).exists()):
        return []
    with open_index(MessageIndex(project, learner)) as corpus:
        allowed = corpus["alive"] & (corpus["conversation"] == within.pk) if within else corpus["alive"]
        hits = _rank(corpus, question, allowed, limit) if allowed.any() else []
    hits = reread(hits, Message, lambda message: message.project_id == project.pk)
    by_id = Conversation.objects.in_bulk({hit.row.conversation_id for hit in hits})
    for hit in hits:
        hit.row.conversation = by_id.get(hit.row.conversation_id)
    return [hit for hit in hits if hit.row.conversation_id and hit.row.conversation.learner == learner]


def _rank(corpus: Corpus, question: Question, allowed: Mask, limit: int) -> list[Hit]:
    layout = corpus.derived(_lay_out)
    topic, speakers = _without_speakers(question, layout.speakers)
    cosine, match = corpus.similarity(topic.vector), corpus.match(topic.words)
    sample = cosine[:: len(cosine) // 2_000 + 1]
    meaning = (cosine - sample.mean()) / max(sample.std(), 0.05)
    words = match.totals()
    own = 0.45 * meaning + words * (1.5 / max(words.max(), 1e-6))
    # A question about two people is as likely to be answered by either.
    spoke = np.float32(2.3) * (corpus["speaker"] == speakers.pop()) if len(speakers) == 1 else np.zeros_like(own)
    dated = _date_match(corpus, periods_in(question.text, layout.years))
    seeds = best(np.where(allowed, own + spoke + dated, -np.inf), max(SEEDS, limit), floor=-np.inf)

    beside, same = layout.around(seeds, [0, 1, 2, -1])
    slots = np.unique(beside[same])
    near, same = layout.around(slots, [-1, -2, 0, 1, 2, 3, -3, -4])
    by_word = match.by_word(near) * same
    in_window = by_word[:, :4].max(axis=1).sum(axis=0) + by_word.max(axis=1).sum(axis=0)
    prompted = same[0] & (corpus["signs"][near[0]] & ASKS > 0)
    sittings, sitting = np.unique(layout.sitting[layout.place[slots]], return_inverse=True)
    best_in_sitting = np.zeros(len(sittings), np.float32)
    np.maximum.at(best_in_sitting, sitting, meaning[slots])
    signs = corpus["signs"][slots]
    parts = {
        "meaning": 0.45 * meaning[slots],
        "words": own[slots] - 0.45 * meaning[slots],
        "nearby words": 2 * in_window,
        "nearby meaning": 0.4 * best_in_sitting[sitting] + 0.15 * meaning[near[1]] * same[1],
        "answers a question": prompted * (0.2 * meaning[near[0]] + 0.5 * words[near[0]]),
        "speaker": spoke[slots],
        "date": dated[slots] + (2.2 if _ASKS_WHEN.match(question.text) else 0.4) * (signs & DATED > 0),
        "substance": 0.7 * np.log(corpus["length"][slots].clip(20, 400) / 100)
        + 0.4 * (signs & PERSONAL > 0)
        - 0.6 * (signs & ENDS_ASKING > 0),
    }
    related = (in_window > 0) | (cosine[slots] > UNRELATED) | (dated[slots] > 0) | (spoke[slots] > 0)
    return top_hits(corpus["id"][slots], {name: part * SCALE for name, part in parts.items()}, related, limit)


def _without_speakers(question: Question, known: set[int]) -> tuple[Question, set[int]]:
    """Take speakers' names out of the question. In a message's text, a name usually addresses the other person."""
    named = {code for name in _NAME.findall(question.text) if (code := _name_code(name)) in known} if known else set()
    if not named:
        return question, named
    topic = Question(
        " ".join(_NAME.sub(lambda name: "" if _name_code(name[1]) in named else name[0], question.text).split())
    )
    return topic if topic.words else question, named


def _date_match(corpus: Corpus, periods: list[tuple[int, int]]) -> Scores:
    """Score each message by its date. People tell of an event for about a week afterwards."""
    scores, times = np.zeros(len(corpus), np.float32), corpus["time"]
    for first, last in periods:
        scores[(times >= (first - 1) * DAY) & (times < (last + 9) * DAY)] = 2.5
    for day in (first for first, last in periods if first == last):
        scores[(times >= day * DAY) & (times < (day + 2) * DAY)] = 4
    return scores
