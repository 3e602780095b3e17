"""Recording answers."""

from collections import defaultdict
from collections.abc import Sequence
from heapq import merge

from django.utils import timezone

from learners.milestones import Awards
from learners.models import Attempt
from learners.roster import enrol, open_concepts
from learners.tracker import Tracker, attempts_on
from memory_site.lib.bulk import save_all
from memory_site.lib.types import Values
from projects.actor import Actor


def record_attempts(*, actor: Actor, items: Sequence[Values]) -> list[tuple[Attempt, bool]]:
    """Store the attempts. Return each, with what was predicted before it was seen, and whether it is new."""
    actor.must_write()
    project, items = actor.project, [actor.project.scrub(item) for item in items]
    with project.writing():
        learners = enrol(actor, [item["learner"] for item in items])
        concepts = open_concepts(project, [item["concept"] for item in items])
        now = timezone.now()
        common = {"project": project, "created_at": now, "at": now}
        sent = [
            Attempt(**common | item | {"learner": learners[item["learner"]], "concept": concepts[item["concept"]]})
            for item in items
        ]
        kept = _without_repeats(sent, timed=["at" in item for item in items])
        results = [(attempt, attempt is original) for attempt, original in zip(kept, sent, strict=True)]
        _learn_from(actor, [attempt for attempt, is_new in results if is_new])
    return results


def _without_repeats(sent: list[Attempt], timed: list[bool]) -> list[Attempt]:
    """Return each attempt, or the earlier one that it repeats: the same key, or else the same answer and time."""
    stored = Attempt.objects.filter(learner__in={attempt.learner_id for attempt in sent})
    keys = {attempt.key for attempt in sent if attempt.key}
    times = {attempt.at for attempt, given in zip(sent, timed, strict=True) if given and not attempt.key}
    by_key = {(each.learner_id, each.key): each for each in stored.exclude(key="").filter(key__in=keys)} if keys else {}
    alike = defaultdict(list)
    for each in stored.filter(at__in=times).order_by("-id") if times else []:
        alike[_facts(each)].append(each)
    kept = []
    for attempt, given in zip(sent, timed, strict=True):
        if attempt.key:
            kept.append(by_key.setdefault((attempt.learner_id, attempt.key), attempt))
        elif given and attempt.item:
            same = alike[_facts(attempt)] = alike[_facts(attempt)] or [attempt]
            kept.append(same[-1])
        else:
            # With no item, equal answers in one batch are several questions; each matches one stored answer.
            same = alike[_facts(attempt)] if given else []
            kept.append(same.pop() if same else attempt)
    return kept


def _facts(attempt: Attempt) -> tuple[object, ...]:
    return attempt.learner_id, attempt.concept_id, attempt.item, attempt.at, attempt.correct


def _learn_from(actor: Actor, attempts: list[Attempt]) -> None:
    if not attempts:
        return
    attempts.sort(key=lambda attempt: attempt.at)
    tracker, awards = Tracker(actor.project), Awards()
    tracker.load([(attempt.learner, attempt.concept, attempt.item) for attempt in attempts])
    # A late answer belongs in the middle of its trace, so that trace is replayed around it.
    late = {
        state.pk: state
        for attempt in attempts
        if attempt.at.timestamp()
        < (state := tracker.states[attempt.learner_id, attempt.concept_id]).trace.get("last", 0)
    }
    for state in late.values():
        tracker.restart(state)
    for attempt in merge(attempts_on(late.values()), attempts, key=lambda attempt: attempt.at):
        state = tracker.states[attempt.learner_id, attempt.concept_id]
        if attempt.pk:
            tracker.retrace(state, attempt)
            continue
        situation = tracker.situation(state, attempt.item)
        attempt.predicted = situation.learn(attempt.at.timestamp(), attempt.correct, attempt.rating)
        state.engagement_count += 1
        state.last_engaged, state.updated_at = max(state.last_engaged or attempt.at, attempt.at), attempt.created_at
        state.learner.last_active = max(state.learner.last_active or attempt.at, attempt.at)
        if attempt.confidence is not None and attempt.at == state.last_engaged:
            state.confidence = attempt.confidence
        awards.after(attempt, state, situation)
    tracker.save()
    Attempt.objects.bulk_create(attempts)
    save_all(awards)
