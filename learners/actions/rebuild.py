"""Rebuilding a project's answer model from its attempts."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.db.models import Max, QuerySet

from learners.models import AnswerModel, Attempt, Concept, ConceptState, Item, Learner
from learners.prediction import Ability, Ease, Situation, Trace, new_weights
from learners.roster import must_reach_all
from memory_site.lib.bulk import save_all
from memory_site.lib.database import snapshot
from projects.actor import Actor
from projects.models import Project


class Replay:
    def __init__(self) -> None:
        self.weights = new_weights()
        self.abilities: dict[int, Ability] = defaultdict(Ability)
        self.concepts: dict[int, Ease] = defaultdict(Ease)
        self.items: dict[tuple[int, str], Ease] = defaultdict(Ease)
        self.traces: dict[tuple[int, int], Trace] = defaultdict(Trace)

    def situation(self, learner: int, concept: int, name: str, item: str = "") -> Situation:
        ease = self.items[concept, item] if item else None
        trace = self.traces[learner, concept]
        return Situation(self.weights, self.abilities[learner], trace, name, self.concepts[concept], ease)

    def learn(self, attempts: QuerySet[Attempt]) -> None:
        rows = attempts.order_by("at", "id").values_list(
            "learner", "concept", "concept__key", "item", "at", "correct", "rating"
        )
        for learner, concept, name, item, at, correct, rating in rows.iterator():
            self.situation(learner, concept, name, item).learn(at.timestamp(), correct, rating)

    def save(self, project: Project) -> None:
        AnswerModel.objects.update_or_create(project=project, defaults={"weights": self.weights})
        Item.objects.filter(project=project).delete()
        Item.objects.bulk_create(
            [
                Item(project=project, concept_id=pk, name=name, ease=vars(ease))
                for (pk, name), ease in self.items.items()
            ]
        )
        learners, concepts = (
            list(Learner.objects.filter(project=project)),
            Concept.objects.filter(project=project).in_bulk(),
        )
        states = list(ConceptState.objects.filter(project=project))
        for learner in learners:
            learner.ability = vars(self.abilities[learner.pk])
        for concept in concepts.values():
            concept.ease = vars(self.concepts[concept.pk])
        for state in states:
            situation = self.situation(state.learner_id, state.concept_id, concepts[state.concept_id].key)
            state.trace, state.mastery = vars(situation.trace), situation.mastery() if situation.trace.count else None
            state.schedule()
        for rows in (learners, list(concepts.values()), states):
            save_all(rows)


def rebuild_model(*, actor: Actor) -> None:
    actor.must_review()
    must_reach_all(actor)
    with rebuilding(actor.project):
        pass


@contextmanager
def rebuilding(project: Project, **leaving_out: Any) -> Iterator[None]:
    """Run the block and save a fresh model in one transaction. The long replay comes before the lock."""
    attempts = Attempt.objects.filter(project=project).exclude(**leaving_out)
    with snapshot():
        epoch = Project.objects.values_list("epoch", flat=True).get(pk=project.pk)
        last = attempts.aggregate(last=Max("id"))["last"] or 0
        (replay := Replay()).learn(attempts)
    with project.writing():
        newer = attempts.filter(id__gt=last)
        # Deleting, correcting or moving attempts raises the epoch.
        if project.epoch != epoch or _any_is_late(replay, newer):
            replay, newer = Replay(), attempts
        replay.learn(newer)
        yield
        replay.save(project)


def _any_is_late(replay: Replay, attempts: QuerySet[Attempt]) -> bool:
    rows = attempts.values_list("learner", "concept", "at")
    return any(at.timestamp() < replay.traces[learner, concept].last for learner, concept, at in rows)
