"""Predicts a learner's next answer, and learns from each one. Nothing here touches the database.

Elo ratings give a first estimate. Online logistic regression (AdaGrad) corrects it from counts and
recent outcomes, with weights for the project, each concept and each item. That is the chance while
the concept is fresh. A second regression on FSRS's forgetting curve takes over during the first day
after an answer. It can only lower the chance, so waiting never helps.
"""

import math
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta

from fsrs import Card, Rating, Scheduler, State

DAY = 86_400
SHARED_RATE, CONCEPT_RATE, ITEM_RATE = 0.08, 0.08, 0.15
ABILITY_RATE, SKILL_RATE, CONCEPT_ELO_RATE, ITEM_ELO_RATE = 0.4, 0.6, 0.1, 0.4
CAUTION = 5.0  # keeps the first few answers from swinging a weight
USUAL_EASE = 0.5  # the log-odds of a first answer about which nothing is known

# What a new project starts with.
PRIOR = {"one": 0.3, "elo": 0.6, "right": 0.3, "wrong": -0.15, "recent": 0.3, "form": 0.3, "record": 0.6}
PRIOR |= {"faded": 0.5, "review retained": 0.5, "review fresh and retained": 0.5, "review form": 0.3}
IN_REVIEW = ["right", "wrong", "recent", "form", "record", "stability", "difficulty"]
FORGETTING = ("faded", "review retained", "review fresh and retained")

_scheduler = Scheduler(learning_steps=(), relearning_steps=(), enable_fuzzing=False)
_EPOCH = datetime.fromtimestamp(0, UTC)

Features = dict[str, float]
Weights = dict[str, list[float]]  # each feature's weight, and the sum of its squared gradients
Terms = list[tuple[Weights, Features, float]]  # with the rate at which they learn


@dataclass
class Ease:
    """How easy a concept or an item is."""

    elo: float = 0.0
    count: int = 0
    weights: Weights = field(default_factory=dict)


@dataclass
class Ability:
    """How a learner does across concepts. `form` and `record` average how far they beat the prediction."""

    elo: float = 0.0
    count: int = 0
    form: float = 0.0
    record: float = 0.0
    outcomes: str = ""
    concept: str = ""  # of the last answer
    surprise: float = 0.0  # on that concept
    last: float = 0.0


@dataclass
class Trace:
    """One learner's history on one concept."""

    elo: float = 0.0
    count: int = 0
    right: int = 0
    outcomes: str = ""
    recent: float = 0.0
    surprise: float = 0.0
    last: float = 0.0  # the time of the last answer
    stability: float = 0.0
    difficulty: float = 5.0
    due: float = 0.0

    def retrievability(self, at: float) -> float:
        """Return the chance of recall. FSRS counts whole days; this runs smoothly between them."""
        days, part = divmod(min(max(at - self.last, 0) / DAY, 36_500), 1)
        card = Card(1, stability=self.stability, last_review=_EPOCH)
        start, end = (_scheduler.get_card_retrievability(card, _EPOCH + timedelta(days + n)) for n in (0, 1))
        return start + (end - start) * part

    def review(self, at: float, rating: int) -> None:
        card = Card(1, State.Review, None, self.stability, self.difficulty, _EPOCH, _EPOCH) if self.count else Card(1)
        now = _EPOCH + timedelta(seconds=max(at - self.last, 0) if self.count else 0)
        card, _ = _scheduler.review_card(card, Rating(rating), now)
        self.stability, self.difficulty = card.stability or 0, card.difficulty or 0
        self.last, self.due = at, at + (card.due - now).total_seconds()


def new_weights() -> Weights:
    return {name: [weight, CAUTION] for name, weight in PRIOR.items()}


@dataclass
class Situation:
    """Everything that bears on one answer."""

    shared: Weights
    ability: Ability
    trace: Trace
    name: str  # of the concept
    concept: Ease
    item: Ease | None

    def predict(self, at: float) -> float:
        return self._predict(at)[0]

    def mastery(self) -> float:
        """Return the chance on an average item, straight after the last answer on this concept."""
        return replace(self, item=None, ability=replace(self.ability, concept=self.name)).predict(self.trace.last)

    def learn(self, at: float, correct: bool, rating: int | None = None) -> float:
        """Take in an answer, and return the prediction made before seeing it."""
        predicted, lessons = self._predict(at)
        for terms, chance, share in lessons:
            _descend(terms, (correct - chance) * share)
        for name in FORGETTING:
            self.shared[name][0] = max(self.shared[name][0], 0.1)
        error = correct - predicted
        miss = correct - _logistic(self._elo + USUAL_EASE)
        _rate(self.ability, miss, ABILITY_RATE)
        _rate(self.concept, miss, CONCEPT_ELO_RATE)
        if self.item:
            _rate(self.item, miss, ITEM_ELO_RATE)
        self._note(at, correct, rating, error, miss)
        ability = self.ability
        ability.record += 0.05 * (error - ability.record)
        if at >= ability.last:  # a late answer says nothing about how they are doing now
            ability.form += 0.25 * (error - ability.form)
            ability.outcomes = ability.outcomes[-2:] + "01"[correct]
            ability.concept, ability.surprise, ability.last = self.name, self.trace.surprise, at
        return predicted

    def retrace(self, at: float, correct: bool, rating: int | None, predicted: float) -> None:
        """Put an answer that the shared model has already learnt from back into the trace alone."""
        self._note(at, correct, rating, correct - predicted, correct - _logistic(self._elo + USUAL_EASE))

    def _predict(self, at: float) -> tuple[float, list[tuple[Terms, float, float]]]:
        """Return the prediction, and for each regression its terms, its own prediction and how much it should learn."""
        terms, trace = self._terms(), self.trace
        fresh = _chance(terms)
        if not trace.count or at < trace.last + 600:
            return fresh, [(terms, fresh, 1)]
        retained, rested = trace.retrievability(at), min((at - trace.last) / DAY, 1)
        # Without this term, what was forgotten would be put down to the learner or the concept.
        terms.append((self.shared, {"faded": math.log(retained) * 5}, SHARED_RATE))
        features = {"one": 1, "retained": _log_odds(trace.retrievability(max(at, trace.last + DAY)))}
        features |= {"fresh and retained": _log_odds(fresh * retained)}
        features |= {name: terms[0][1][name] for name in IN_REVIEW}
        review = [(self.shared, {f"review {name}": value for name, value in features.items()}, SHARED_RATE)]
        recalled = _chance(review)
        predicted = fresh - max(fresh - recalled, 0) * rested
        return predicted, [(terms, _chance(terms), 1), (review, recalled, rested)]

    def _note(self, at: float, correct: bool, rating: int | None, error: float, miss: float) -> None:
        trace = self.trace
        trace.review(at, rating or (Rating.Good if correct else Rating.Again))
        _rate(trace, miss, SKILL_RATE)
        trace.right += correct
        trace.outcomes = trace.outcomes[-5:] + "01"[correct]
        trace.recent += 0.45 * ((1 if correct else -1) - trace.recent)
        trace.surprise += 0.3 * (error - trace.surprise)

    @property
    def _elo(self) -> float:
        return self.ability.elo + self.trace.elo + self.concept.elo + (self.item.elo if self.item else 0)

    def _terms(self) -> Terms:
        ability, trace = self.ability, self.trace
        continuing = ability.concept == self.name
        common = {
            "one": 1.0,
            "elo": self._elo,
            "right": math.log1p(trace.right),
            "wrong": math.log1p(trace.count - trace.right),
            "recent": trace.recent,
            "form": ability.form,
            "ability": ability.elo,
            "item": self.item.elo if self.item else 0,
        }
        shared = common | {"skill": trace.elo, "surprise": trace.surprise, "record": ability.record}
        shared[f"after {trace.outcomes[-4:]}"] = shared[f"lately {ability.outcomes} {continuing}"] = 1
        if trace.count:
            shared |= {"stability": math.log(trace.stability) / 2, "difficulty": (trace.difficulty - 5) / 3}
        concept = common | {f"after {trace.outcomes[-2:]}": 1}
        if ability.concept and not continuing and self.item:
            concept |= {f"from {ability.concept}": 1, f"carried {ability.concept}": 2 * ability.surprise}
        terms = [(self.shared, shared, SHARED_RATE), (self.concept.weights, concept, CONCEPT_RATE)]
        return [*terms, (self.item.weights, {"one": 1, "recent": trace.recent / 2}, ITEM_RATE)] if self.item else terms


def _descend(terms: Terms, error: float) -> None:
    for weights, features, rate in terms:
        for name, feature in features.items():
            if step := error * feature:
                entry = weights.get(name) or weights.setdefault(name, [0.0, CAUTION])
                entry[1] += step * step
                entry[0] += rate * step / math.sqrt(entry[1])


def _log_odds(chance: float) -> float:
    return math.log(chance / max(1 - chance, 0.002))


def _chance(terms: Terms) -> float:
    total = 0.0
    for weights, features, _ in terms:
        for name, feature in features.items():
            if entry := weights.get(name):
                total += entry[0] * feature
    return _logistic(total)


def _logistic(log_odds: float) -> float:
    return 1 / (1 + math.exp(-max(-6, min(log_odds, 6))))


def _rate(rated: Ability | Ease | Trace, miss: float, rate: float) -> None:
    rated.elo += rate * miss / (1 + 0.05 * rated.count)
    rated.count += 1
