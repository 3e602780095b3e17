"""Which learners an actor reaches, and creating them on first use."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TypeVar

from django.db.models import QuerySet

from learners.models import Concept, GroupMembership, Learner, Record
from memory_site.lib.errors import Forbidden
from projects.actor import Actor
from projects.models import Project

R = TypeVar("R", bound=Record)


def visible_learners(actor: Actor) -> QuerySet[Learner]:
    learners = Learner.objects.filter(project=actor.project)
    if actor.learner:
        return learners.filter(key=actor.learner)
    if actor.groups:
        grouped = GroupMembership.objects.filter(project=actor.project, name__in=actor.groups)
        return learners.filter(pk__in=grouped.values("learner"))
    return learners


def ids_visible_to(actor: Actor) -> QuerySet[Learner, Mapping[str, object]]:
    return visible_learners(actor).values("key")


def visible_records(actor: Actor, model: type[R]) -> QuerySet[R]:
    limited = actor.learner or actor.groups
    return model._default_manager.filter(
        **{"learner__in": visible_learners(actor)} if limited else {"project": actor.project}
    )


def learner_if_known(actor: Actor, key: str) -> Learner | None:
    if actor.learner not in ("", key):
        raise Forbidden("This key is limited to another learner.", field="learner")
    return visible_learners(actor).filter(key=key).first()


def must_reach_all(actor: Actor) -> None:
    if actor.learner or actor.groups:
        raise Forbidden("This affects every learner, and you are limited to some.")


def enrol(actor: Actor, ids: Sequence[str]) -> dict[str, Learner]:
    """Return the learners by id, creating those that are new."""
    actor.project.assert_locked()
    learners = {learner.key: learner for learner in visible_learners(actor).filter(key__in=set(ids))} if ids else {}
    new = [Learner(project=actor.project, key=key) for key in dict.fromkeys(ids) if key not in learners]
    if actor.learner and any(learner.key != actor.learner for learner in new):
        raise Forbidden("This key is limited to another learner.", field="learner")
    if actor.groups and actor.project.learners.filter(key__in=[learner.key for learner in new]).exists():
        raise Forbidden("That learner is not in your groups.", field="learner")
    Learner.objects.bulk_create(new)
    # A limited member would otherwise lose sight of a learner in the act of creating them.
    GroupMembership.objects.bulk_create(
        [GroupMembership(project=actor.project, learner=each, name=name) for each in new for name in actor.groups[:1]]
    )
    return learners | {learner.key: learner for learner in new}


def known_concepts(project: Project, keys: Iterable[str]) -> dict[str, Concept]:
    """Return the concepts by key. The key of a merged concept gives the one it went into."""
    found = Concept.objects.filter(project=project, key__in=set(keys)).select_related("merged_into")
    unique: dict[int, Concept] = {}
    return {each.key: unique.setdefault((target := each.merged_into or each).pk, target) for each in found}


def open_concepts(project: Project, keys: Sequence[str]) -> dict[str, Concept]:
    """Return the concepts by key, creating those that are new."""
    project.assert_locked()
    concepts = known_concepts(project, keys)
    new = [Concept(project=project, key=key) for key in dict.fromkeys(keys) if key not in concepts]
    Concept.objects.bulk_create(new)
    return concepts | {concept.key: concept for concept in new}
