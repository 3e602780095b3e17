from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import IntegrityError, transaction
from django.utils import timezone

from learners.models import Episode

T = "2026-09-01T09:00:00Z"
EVERY_FIELD = {
    "concept-states/": {
        "concept": "ratio",
        "label": "Ratios",
        "level": "developing",
        "confidence": 0,
        "calibration": 0.6,
    }
    | {"decay_rate": 0.05, "last_engaged": T, "engagement_count": 4, "updated_at": T},
    "episodes/": {"type": "insight", "content": "Saw it.", "context": "Ratios", "concepts": ["ratio"], "importance": 0}
    | {"session_id": "s", "retrieval_count": 2, "timestamp": T},
    "sessions/": {"session_id": "s", "timestamp": T, "duration": 25, "topics": ["a"], "concepts_touched": ["b"]}
    | {"key_insights": ["c"], "unresolved_questions": ["d"], "scaffolding_level_avg": 0, "engagement_level": "flowing"}
    | {"emotional_arc": "e", "message_count": 1, "tokens_used": 2, "agent_calls": [{"n": 1}], "narrative_summary": "f"},
    "threads/": {"topic": "t", "question": "Why?", "status": "dormant", "origin_session": "s", "last_touched": T}
    | {"related_concepts": ["ratio"], "student_interest": 0, "pedagogical_importance": 1, "updated_at": T},
    "definitions/": {"term": "Ratio", "definition": "Two amounts", "confidence": 0, "updated_at": T},
    "connections/": {
        "concept_a": "a",
        "concept_b": "b",
        "relationship": "r",
        "source": "tutor_suggested",
        "strength": 0,
    },
    "preferences/": {"prefers_examples_first": False, "prefers_socratic_mode": True, "tolerance_for_challenge": 0}
    | {
        "best_time_of_day": "morning",
        "typical_session_length": 0,
        "preferred_pace": "slow",
        "needs_normalization": False,
    }
    | {
        "responds_to_encouragement": True,
        "effective_strategies": ["x"],
        "preferred_architecture": "u",
        "updated_at": T,
    },
    "milestones/": {"type": "teaching_moment", "title": "t", "description": "d", "concept": "ratio", "course_id": "c"}
    | {"achieved_at": T, "acknowledged": True},
    "costs/": {"session_id": "s", "agent_role": "tutor", "architecture": "u", "input_tokens": 1, "output_tokens": 2}
    | {"latency_ms": 3, "model": "m", "timestamp": T},
}


def record(caller, path, learner="mira", expect=None, **fields):
    return caller.post(path, {"learner": learner, **fields}, expect=expect)


def days_ago(days):
    return (timezone.now() - timedelta(days=days)).isoformat()


@pytest.mark.parametrize("path", EVERY_FIELD)
def test_every_field_is_stored_and_zero_is_zero(agent, path):
    sent = EVERY_FIELD[path] | {"learner": "Inês / 7b", "created_at": T}
    created = agent.post(path, sent, expect=201)
    assert agent.get(f"{path}{created['id']}/").items() >= sent.items()
    assert [row["id"] for row in agent.list(path, learner="Inês / 7b")] == [created["id"]]
    assert agent.list(path, learner="someone else") == []


def test_a_score_out_of_range_is_refused_by_the_api_and_by_the_database(agent):
    assert "importance" in record(agent, "episodes/", type="insight", content="x", importance=7, expect=400)["detail"]
    record(agent, "episodes/", type="insight", content="x")
    for change in [{"importance": 7}, {"type": "nap"}]:
        with pytest.raises(IntegrityError), transaction.atomic():
            Episode.objects.update(**change)


def test_importance_is_a_function_of_age(agent):
    for days in (10, 90, 5_000):
        record(agent, "episodes/", type="insight", content="x", importance=0.8, timestamp=days_ago(days))
    readings = [[row["current_importance"] for row in agent.list("episodes/")] for _ in range(3)]
    assert readings == [[0.8, 0.648, 0.1]] * 3


def test_episodes_are_listed_by_recency_type_and_importance(agent):
    for kind, importance, days in [("insight", 0.9, 3), ("struggle", 0.2, 1), ("insight", 0.7, 2)]:
        record(agent, "episodes/", type=kind, content=str(days), importance=importance, timestamp=days_ago(days))

    def contents(**query):
        return "".join(row["content"] for row in agent.list("episodes/", learner="mira", **query))

    assert (contents(sort="recent"), contents(type="struggle"), contents(sort="important", min_importance=0.7)) == (
        "123",
        "1",
        "32",
    )


def test_what_was_mastered_long_ago_is_due_and_what_was_just_studied_is_not(agent):
    record(agent, "concept-states/", concept="new", level="developing")
    record(agent, "concept-states/", concept="old", level="mastered", last_engaged=days_ago(6 * 365))
    record(agent, "concept-states/", concept="unseen", level="unencountered")
    assert [row["concept"] for row in agent.list("concept-states/", due="true", sort="due")] == ["old"]


def test_renaming_is_not_study(agent, reviewer):
    before = record(agent, "concept-states/", concept="ratio", level="exposed", last_engaged=T)
    after = record(agent, "concept-states/", concept="ratio", label="Ratios", expect=200)
    reviewer.patch(f"concepts/{reviewer.list('concepts/')[0]['id']}/", {"label": "Proportion"})
    last = agent.list("concept-states/")[0]
    assert [(row["label"], row["last_engaged"], row["engagement_count"]) for row in (before, after, last)] == [
        (label, T, 1) for label in ["ratio", "Ratios", "Proportion"]
    ]


def test_appends_from_two_clients_at_once_are_all_kept(server, agent):
    thread = record(agent, "threads/", topic="t", question="Why?")

    def append(number):
        api = server.api("fleet", agent.key)
        api.post(
            "concept-states/", {"learner": "mira", "concept": "ratio", "add_struggle": number, "add_source": "book"}
        )
        api.ok("PATCH", f"threads/{thread['id']}/", {"add_mention": number})

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(append, range(8)))
    [state], [thread] = agent.list("concept-states/"), agent.list("threads/")
    for entries in (state["struggles"], thread["mentions"]):
        assert sorted(entry["value"] for entry in entries) == list(range(8))
    assert len(state["sources"]) == 1


def test_a_connection_is_checked_and_updated(agent):
    pair = {"concept_a": "a", "concept_b": "b"}
    record(agent, "connections/", **pair, relationship="r", source="rumour", expect=400)
    first = record(agent, "connections/", **pair, relationship="is like", strength=0.9)
    second = record(agent, "connections/", **pair, relationship="builds on", expect=200)
    assert (second["id"], second["relationship"], second["strength"]) == (first["id"], "builds on", 0.9)


def test_a_definition_evolves_only_when_it_changes(agent):
    record(agent, "definitions/", term="Ratio", definition="One", confidence=0.9)
    same = record(agent, "definitions/", term="Ratio", definition="One")
    assert (same["evolution"], same["confidence"]) == ([], 0.9)
    changed = record(agent, "definitions/", term="Ratio", definition="Two")
    assert [entry["value"] for entry in changed["evolution"]] == [{"definition": "One"}]


def test_sessions_are_each_learners_own_and_the_later_of_one_second_is_last(agent):
    for learner, session, moment in [
        ("mira", "z", T),
        ("teo", "z", T),
        ("mira", "a", T),
        ("mira", "old", "2020-01-01"),
    ]:
        record(agent, "sessions/", learner, session_id=session, timestamp=moment, expect=201)
    assert [(row["learner"], row["last_session"]) for row in agent.list("learners/")] == [("mira", "a"), ("teo", "z")]


def test_a_teachers_level_stands_until_the_teacher_clears_it(agent, reviewer):
    def state(caller, level):
        row = record(caller, "concept-states/", concept="ratio", level=level)
        return row["level"], row["stated_by"]

    assert state(agent, "mastered") == ("mastered", "forge")
    assert state(reviewer, "developing") == state(agent, "proficient") == ("developing", "rui")
    assert state(agent, None) == ("developing", "rui")
    state(agent, "proficient")
    assert state(reviewer, None) == ("proficient", "forge")


def test_costs_are_totalled_by_architecture_over_a_period(agent, command):
    for architecture, days in [("a", 1), ("a", 2), ("b", 3), ("b", 40)]:
        spent = {"input_tokens": 10, "output_tokens": 1, "latency_ms": days, "session_id": architecture}
        record(agent, "costs/", agent_role="tutor", architecture=architecture, timestamp=days_ago(days), **spent)
    totals = agent.get("costs/totals/", learner="mira")
    assert [totals[name] for name in ["calls", "total_input_tokens", "average_latency_ms", "sessions"]] == [3, 30, 2, 2]
    assert [(row["architecture"], row["calls"]) for row in totals["by_architecture"]] == [("a", 2), ("b", 1)]
    assert command("learner_costs", "fleet", "mira", "--days", 60).split()[-3:] == ["4", "40", "4"]


def test_the_site_reports_its_health(db, client):
    assert client.get("/readyz").json() == {"status": "ok", "search": "hybrid"}
