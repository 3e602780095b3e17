"""Loads the parts of a project's answer model that some work needs, and saves them afterwards."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import Any, TypeVar

from django.db.models import Model, QuerySet

from learners.models import AnswerModel, Attempt, Concept, ConceptState, Item, Learner
from learners.prediction import Ability, Ease, Situation, Trace, new_weights
from learners.roster import known_concepts
from memory_site.lib.bulk import save_all
from projects.models import Project

T = TypeVar("T")


class Tracker:
    """Its parts are dataclasses over the rows' JSON, so changing one changes the row."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self.model = AnswerModel.objects.filter(project=project).first() or AnswerModel(
            project=project, weights=new_weights()
        )
        self.states: dict[tuple[int, int], ConceptState] = {}
        self.items: dict[tuple[int, str], Item] = {}
        self._parts: dict[int, Any] = {}

    def load(self, wanted: Sequence[tuple[Learner, Concept, str]]) -> None:
        """Fetch or start the state and the item of each. Each learner and concept must be one object."""
        pairs = {(learner.pk, concept.pk): (learner, concept) for learner, concept, _ in wanted}
        learners, concepts = ({pair[side] for pair in pairs} for side in (0, 1))
        # Ids first: most states of these learners on these concepts may not be wanted.
        nearby = ConceptState.objects.filter(learner__in=learners, concept__in=concepts)
        ids = [pk for pk, *pair in nearby.values_list("pk", "learner", "concept") if tuple(pair) in pairs]
        stored = {(state.learner_id, state.concept_id): state for state in ConceptState.objects.in_bulk(ids).values()}
        for key, (learner, concept) in pairs.items():
            state = self.states[key] = stored.get(key) or ConceptState(project=self.project)
            state.learner, state.concept = learner, concept
        names = {(concept.pk, item) for _, concept, item in wanted if item}
        found = Item.objects.filter(concept__in=concepts, name__in={name for _, name in names}) if names else []
        known = {(item.concept_id, item.name): item for item in found}
        self.items |= {
            key: known.get(key) or Item(project=self.project, concept_id=key[0], name=key[1]) for key in names
        }

    def situation(self, state: ConceptState, item: str = "") -> Situation:
        ability, trace = self._part(state.learner, "ability", Ability), self._part(state, "trace", Trace)
        ease = self._part(self.items[state.concept_id, item], "ease", Ease) if item else None
        return Situation(
            self.model.weights, ability, trace, state.concept.key, self._part(state.concept, "ease", Ease), ease
        )

    def restart(self, state: ConceptState) -> None:
        """Empty a trace, to be replayed from its attempts."""
        state.trace = {}
        self._parts.pop(id(state), None)

    def retrace(self, state: ConceptState, attempt: Attempt) -> None:
        self.situation(state).retrace(attempt.at.timestamp(), attempt.correct, attempt.rating, attempt.predicted)

    def save(self) -> None:
        states = list(self.states.values())
        for state in states:
            state.mastery = self.situation(state).mastery() if state.attempts else None
            state.schedule()
        learners, concepts = {state.learner for state in states}, {state.concept for state in states}
        for rows in ([self.model], list(learners), list(concepts), list(self.items.values()), states):
            save_all(rows)

    def _part(self, row: Model, column: str, kind: type[T]) -> T:
        if (part := self._parts.get(id(row))) is None:
            part = self._parts[id(row)] = kind(**getattr(row, column))
            setattr(row, column, vars(part))
        return part


def attempts_on(states: Iterable[ConceptState]) -> list[Attempt]:
    """Return the attempts in the order they were made."""
    found = [
        attempt for state in states for attempt in Attempt.objects.filter(learner=state.learner, concept=state.concept)
    ]
    return sorted(found, key=lambda attempt: (attempt.at, attempt.pk))


def retrace_states(project: Project, states: QuerySet[ConceptState]) -> None:
    """Work the states out afresh, after their attempts were corrected, deleted or moved."""
    project.assert_locked()
    tracker = Tracker(project)
    learners = Learner.objects.in_bulk(states.values_list("learner", flat=True))
    concepts = Concept.objects.in_bulk(states.values_list("concept", flat=True))
    tracker.load([(learners[one], concepts[other], "") for one, other in states.values_list("learner", "concept")])
    for state in tracker.states.values():
        tracker.restart(state)
    for attempt in attempts_on(tracker.states.values()):
        tracker.retrace(tracker.states[attempt.learner_id, attempt.concept_id], attempt)
    tracker.save()


def predict(project: Project, learner: Learner | None, concept_key: str, item: str, at: datetime) -> float:
    """Return what recording an answer at that time would predict. Anything unknown counts as average."""
    learner = learner or Learner(pk=0)
    concept = known_concepts(project, [concept_key]).get(concept_key) or Concept(pk=0, key=concept_key)
    tracker = Tracker(project)
    tracker.load([(learner, concept, item)])
    [state] = tracker.states.values()
    if at.timestamp() < state.trace.get("last", 0):
        tracker.restart(state)
        for attempt in attempts_on([state]):
            if attempt.at <= at:
                tracker.retrace(state, attempt)
    return tracker.situation(state, item).predict(at.timestamp())
