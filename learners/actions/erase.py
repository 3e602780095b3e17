"""Erasing learners, with their conversations, their keys and their part in the shared model."""

from django.db.models import QuerySet

from learners.actions.rebuild import rebuilding
from learners.models import AnswerModel, Attempt, Learner
from projects.actor import Actor
from projects.audit import record_event


def erase_learner(*, actor: Actor, learner: Learner) -> None:
    actor.must_own()
    project = actor.project
    with (
        rebuilding(project, learner=learner) if Attempt.objects.filter(learner=learner).exists() else project.writing()
    ):
        _erase(actor, project.learners.filter(pk=learner.pk))
        record_event(actor, "learner.erased")


def erase_every_learner(actor: Actor) -> int:
    actor.project.assert_locked()
    count = actor.project.learners.count()
    _erase(actor, actor.project.learners.all())
    AnswerModel.objects.filter(project=actor.project).delete()
    return count


def _erase(actor: Actor, learners: QuerySet[Learner]) -> None:
    project = actor.project
    project.conversations.filter(learner__in=learners.values("key")).delete()
    project.keys.filter(learner__in=learners.values("key")).delete()
    learners.delete()
    project.concepts.filter(states=None, merged_into=None).delete()  # what only they studied
    project.note_deletion()
    project.forget_copies()
