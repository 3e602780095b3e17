import random
from datetime import UTC, datetime, timedelta

import pytest

from learners.models import Attempt, ConceptState, Learner

START = datetime(2026, 1, 5, 9, tzinfo=UTC)


def at(**offset):
    return (START + timedelta(**offset)).isoformat()


def answers(outcomes, learner="mira", concept="ratio", gap="minutes", **fields):
    return [
        {"learner": learner, "concept": concept, "correct": outcome == "1", "at": at(**{gap: number}), **fields}
        for number, outcome in enumerate(outcomes)
    ]


def predicted(caller, learner="mira", concept="ratio", **query):
    return caller.get("predictions/", learner=learner, concept=concept, **query)["predicted"]


def test_a_prediction_comes_before_its_outcome_and_changes_nothing(agent):
    assert 0.5 < predicted(agent) < 0.7
    assert not Learner.objects.exists()
    for attempt in answers("1011", item="q") + answers("10", "teo", "share", gap="days"):
        asked = {name: attempt[name] for name in ["learner", "concept", "item", "at"] if name in attempt}
        assert predicted(agent, **asked) == agent.post("attempts/", attempt, expect=201)["predicted"]


def test_a_batch_predicts_as_single_calls_do(agent, outsider):
    attempts = answers("0110111", item="q")
    one_by_one = [outsider.post("attempts/", attempt)["predicted"] for attempt in attempts]
    assert [row["predicted"] for row in agent.post("attempts/", attempts)] == pytest.approx(one_by_one)


def test_practice_raises_the_chance_and_time_lowers_it(agent):
    agent.post("attempts/", answers("1" * 8) + answers("0" * 8, "teo"))
    chances = [predicted(agent, at=at(minutes=8, days=days)) for days in (0, 1, 7, 30, 180, 2_200)]
    assert chances == sorted(chances, reverse=True)
    assert chances[0] > 0.85 and chances[-1] < 0.5 and predicted(agent, "teo", at=at(minutes=8)) < 0.25
    strong, weak = agent.list("concept-states/")
    assert (strong["estimated_level"], weak["estimated_level"], strong["due"]) == ("mastered", "exposed", True)


def test_the_model_is_shared_within_a_project_only(agent, outsider):
    for number in range(30):
        agent.post("attempts/", answers("0", f"l{number}", item="hard") + answers("1", f"m{number}", item="easy"))
    assert predicted(agent, "new", item="hard") < 0.35 < 0.65 < predicted(agent, "new", item="easy")
    assert predicted(outsider, item="hard") == predicted(outsider, item="easy")


def test_calibration_compares_confidence_with_mastery(agent):
    agent.post("attempts/", answers("00000", confidence=0.95) + answers("11111", "teo", confidence=0.95))
    overconfident, right = (state["estimated_calibration"] for state in agent.list("concept-states/"))
    assert overconfident < 0.3 and right > 0.85


@pytest.mark.parametrize("fields", [{}, {"item": "q"}])
def test_attempts_that_arrive_twice_count_once(agent, fields):
    first = agent.post("attempts/", answers("101", **fields))
    assert agent.post("attempts/", answers("101", **fields), expect=200) == first
    keyed = {"learner": "mira", "concept": "ratio", "correct": True, "key": "k"}
    assert len({row["id"] for row in [*agent.post("attempts/", [keyed, keyed]), agent.post("attempts/", keyed)]}) == 1
    assert Attempt.objects.count() == ConceptState.objects.get().attempts == 4


def test_equal_answers_in_one_quiz_are_all_kept(agent):
    for _ in range(2):
        agent.post("attempts/", answers("1") * 3)
    assert Attempt.objects.count() == 3


def test_late_attempts_leave_the_same_history_and_a_rebuild_the_same_model(agent, outsider, command):
    attempts = answers("0010111011", gap="days")
    outsider.post("attempts/", attempts)
    for attempt in random.Random(0).sample(attempts, len(attempts)):
        agent.post("attempts/", attempt)
    in_order, shuffled = ConceptState.objects.order_by("id")
    for name in ["count", "right", "outcomes", "stability", "difficulty", "last", "due"]:
        assert shuffled.trace[name] == in_order.trace[name]
    assert predicted(agent) == pytest.approx(predicted(outsider), abs=0.1)
    command("rebuild_learner_model", "fleet")
    assert predicted(agent, at=at(days=12)) == pytest.approx(predicted(outsider, at=at(days=12)))


def test_correcting_or_deleting_an_answer_moves_the_estimate(agent, reviewer):
    rows = agent.post("attempts/", answers("110"))

    def mastery():
        return agent.list("concept-states/")[0]["mastery"]

    before = mastery()
    reviewer.patch(f"attempts/{rows[2]['id']}/", {"correct": True})
    assert mastery() > before
    for row in rows:
        reviewer.delete(f"attempts/{row['id']}/")
    assert mastery() is None


def test_milestones_that_the_data_shows_are_awarded_once(agent, reviewer):
    def earn(concept):
        agent.post("attempts/", answers("000" + "1" * 14, concept=concept))
        agent.post("episodes/", {"learner": "mira", "type": "breakthrough", "content": "Got it."})
        agent.post("connections/", {"learner": "mira", "concept_a": concept, "concept_b": "b", "relationship": "r"})

    earn("ratio")
    awarded = agent.list("milestones/", acknowledged="false")
    kinds = ["concept_mastered", "connection_made", "first_breakthrough", "recovery", "streak"]
    assert sorted(row["type"] for row in awarded) == kinds
    agent.patch(f"milestones/{awarded[0]['id']}/", {"acknowledged": True})
    for row in awarded[1:]:
        reviewer.delete(f"milestones/{row['id']}/")
    earn("share")
    assert {row["concept"] for row in agent.list("milestones/", acknowledged="false")} == {"share"}


def test_merging_concepts_keeps_everything_and_the_old_key_works(agent, reviewer):
    agent.post(
        "attempts/", answers("11", concept="Zero", item="q") + answers("000", concept="zero", gap="hours", item="q")
    )
    agent.post("attempts/", answers("1", "teo", "Zero"))
    agent.post("concept-states/", {"learner": "mira", "concept": "Zero", "level": "exposed", "add_struggle": "Hm."})
    agent.post("episodes/", {"learner": "mira", "type": "insight", "content": "x", "concepts": ["Zero", "zero"]})
    for name in ["Zero", "zero"]:
        agent.post("connections/", {"learner": "mira", "concept_a": name, "concept_b": "one", "relationship": name})
    reviewer.send(f"learners/concepts/{agent.list('concepts/')[0]['id']}/", {"into": "zero"})
    assert agent.post("attempts/", {"learner": "mira", "concept": "Zero", "correct": True})["concept"] == "zero"
    states = [
        (row["concept"], row["attempts"], row["level"], len(row["struggles"])) for row in agent.list("concept-states/")
    ]
    assert sorted(states) == [("zero", 1, "", 0), ("zero", 6, "exposed", 1)]
    assert agent.list("episodes/")[0]["concepts"] == ["zero"]
    assert [row["relationship"] for row in agent.list("connections/")] == ["zero; Zero"]
