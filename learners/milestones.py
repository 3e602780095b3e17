"""Milestones that the data shows. Each is awarded once."""

from datetime import datetime

from learners.models import Attempt, ConceptState, Learner, Level, Milestone
from learners.models.concepts import level_shown_by
from learners.prediction import Situation

ANSWERS_IN_A_ROW = 10
DAYS_IN_A_ROW = 5


def mark(kind: str, concept: str) -> str:
    """Return the key of an award. Mastery and recovery happen once per concept, the others once per learner."""
    return f"{kind} {concept}" if kind in ("concept_mastered", "recovery") else kind


class Awards(list[Milestone]):
    """New milestones to save. The learners that they are for must be saved too."""

    def give(self, learner: Learner, kind: str, title: str, at: datetime, concept: str = "") -> None:
        if mark(kind, concept) not in learner.awarded:
            learner.awarded.append(mark(kind, concept))
            values = {"type": kind, "title": title, "concept": concept, "achieved_at": at}
            self.append(Milestone(project_id=learner.project_id, learner=learner, automatic=True, **values))

    def after(self, attempt: Attempt, state: ConceptState, situation: Situation) -> None:
        learner, trace, at, concept = state.learner, situation.trace, attempt.at, situation.name
        if trace.outcomes == "000111":
            self.give(learner, "recovery", f"Turned {state.display_name} around", at, concept)
        # The estimate is worked out only when it could matter.
        if (
            level_shown_by(1, trace.count, trace.outcomes) == Level.MASTERED
            and mark("concept_mastered", concept) not in learner.awarded
            and level_shown_by(situation.mastery(), trace.count, trace.outcomes) == Level.MASTERED
        ):
            self.give(learner, "concept_mastered", f"Mastered {state.display_name}", at, concept)
        streaks, day = learner.streaks, at.toordinal()
        if at.timestamp() < streaks.get("at", 0):
            return  # a late answer says nothing about the current run
        streaks["answers"] = streaks.get("answers", 0) + 1 if attempt.correct else 0
        if day != streaks.get("day"):
            streaks["days"] = streaks["days"] + 1 if day - 1 == streaks.get("day") else 1
        streaks |= {"day": day, "at": at.timestamp()}
        if streaks["answers"] >= ANSWERS_IN_A_ROW:
            self.give(learner, "streak", f"{ANSWERS_IN_A_ROW} right answers in a row", at)
        elif streaks["days"] >= DAYS_IN_A_ROW:
            self.give(learner, "streak", f"Practised {DAYS_IN_A_ROW} days in a row", at)
