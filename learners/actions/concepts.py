"""Renaming and merging concepts, for every learner at once."""

from learners.milestones import mark
from learners.models import Concept, ConceptState, Connection, Episode, Milestone, Session, Thread
from learners.roster import known_concepts, must_reach_all
from learners.tracker import retrace_states
from memory_site.lib.errors import Invalid
from projects.actor import Actor
from projects.audit import record_event
from projects.models import Project

_MENTIONS = [(Episode, "concepts"), (Session, "concepts_touched"), (Thread, "related_concepts")]


def rename_concept(*, actor: Actor, concept: Concept, label: str) -> None:
    actor.must_review()
    must_reach_all(actor)
    with actor.project.writing():
        concept.label = actor.project.scrub({"label": label})["label"]
        concept.save(update_fields=["label"])
        concept.states.update(label="")


def merge_concepts(*, actor: Actor, concept: Concept, into: str) -> Concept:
    """Move everything about the concept to the other, and make its key another name for that one."""
    actor.must_review()
    must_reach_all(actor)
    project = actor.project
    with project.writing():
        known = known_concepts(project, [concept.key, into])
        source, target = known.get(concept.key), known.get(into)
        if source is None or target is None or source == target:
            raise Invalid(f"There is no other concept with the key {into!r}.", field="into")
        learners = list(source.states.values_list("learner", flat=True))
        _merge_states(source, target)
        source.attempts.update(concept=target)
        source.items.exclude(name__in=target.items.values("name")).update(concept=target)
        source.items.all().delete()
        _repoint(project, source.key, target.key)
        source.aliases.update(merged_into=target)
        Concept.objects.filter(pk=source.pk).update(merged_into=target, ease={})
        retrace_states(project, target.states.filter(learner__in=learners))
        project.note_deletion()
        record_event(actor, "learner.concepts_merged")
    return target


def _merge_states(source: Concept, target: Concept) -> None:
    kept = {state.learner_id: state for state in target.states.all()}
    for state in source.states.select_related("learner"):
        learner = state.learner
        marks = {mark(kind, source.key): mark(kind, target.key) for kind in ("concept_mastered", "recovery")}
        learner.awarded = [marks.get(each, each) for each in learner.awarded]
        learner.save(update_fields=["awarded"])
        if (other := kept.get(learner.pk)) is None:
            ConceptState.objects.filter(pk=state.pk).update(concept=target, label="")
            continue
        for level, who in [("tutor_level", "tutor"), ("teacher_level", "teacher")]:
            if not getattr(other, level):
                vars(other).update({name: getattr(state, name) for name in (level, who)})
        for name in ("confidence", "calibration"):
            setattr(other, name, getattr(state, name) if getattr(other, name) is None else getattr(other, name))
        other.engagement_count += state.engagement_count
        other.last_engaged = max(filter(None, [other.last_engaged, state.last_engaged]), default=None)
        other.save()
        state.entries.update(state=other)
        state.delete()


def _repoint(project: Project, old: str, new: str) -> None:
    """Update the records that name the concept by its key."""
    Milestone.objects.filter(project=project, concept=old).update(concept=new)
    for model, column in _MENTIONS:
        rows = model.objects.filter(project=project)  # type: ignore[attr-defined]
        for pk, keys in [(pk, keys) for pk, keys in rows.values_list("pk", column).iterator() if old in keys]:
            rows.filter(pk=pk).update(**{column: list(dict.fromkeys(new if key == old else key for key in keys))})
    connections = Connection.objects.filter(project=project)
    for each in connections.filter(concept_a=old) | connections.filter(concept_b=old):
        each.concept_a, each.concept_b = (new if key == old else key for key in (each.concept_a, each.concept_b))
        twin = connections.filter(learner=each.learner_id, concept_a=each.concept_a, concept_b=each.concept_b).first()
        if twin:
            twin.relationship = "; ".join(dict.fromkeys([twin.relationship, each.relationship]))
            each.delete()
        (twin or each).save()
