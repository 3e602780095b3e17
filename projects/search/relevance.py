"""How well texts answer a question, by meaning and by words. Memory and episodes both rank with it."""

from memory_site.lib.search.corpus import Corpus, best
from memory_site.lib.search.keywords import Mask, Scores, Slots
from projects.search.query import UNRELATED, Question

CANDIDATES = 100
RARE_WORDS = 0.3
SHARED_WORDS = 0.03
IDENTIFIER = 0.5
TERSE = 2  # a query of so few words is looking for those words


def relevance(
    corpus: Corpus, question: Question, allowed: Mask, limit: int, rare_words: Scores | float = RARE_WORDS
) -> tuple[Slots, dict[str, Scores], Mask]:
    """Return the likeliest slots, the parts of their scores, and which of them are related at all."""
    meaning, match = corpus.similarity(question.vector), corpus.match(question.words)
    rare = match.totals()
    rare *= RARE_WORDS if len(question.words) <= TERSE or question.vector is None else rare_words
    named = corpus.match(question.identifiers)
    first_pass = meaning + rare
    if question.identifiers:
        first_pass += named.totals()
    slots = best(first_pass * allowed, max(CANDIDATES, limit))
    words = rare[slots] + SHARED_WORDS * (
        match if question.topic == question.words else corpus.match(question.topic)
    ).coverage(slots)
    parts = {"meaning": meaning[slots], "words": words, "identifier": IDENTIFIER * named.coverage(slots)}
    return slots, parts, (words > 0) | (meaning[slots] > UNRELATED)
