import pytest
from django.core.management import CommandError

from tests.site.routes import make_rows

COUNTED = ["notes", "snippets", "fixes", "chunks", "messages", "conversations", "builds", "workflow_nodes", "state"]


def counts(caller):
    stats = caller.get("stats/")
    return [stats[name] for name in COUNTED]


def test_statistics_count_this_project_alone(owner, agent, outsider, command):
    make_rows(owner, agent)
    outsider.note("Theirs.")
    assert counts(agent) == [1, 1, 1, 5, 1, 1, 1, 1, 1]
    stats = agent.get("stats/")
    assert stats["by_status"]["chunks"] == {"approved": 4, "pending": 1} and stats["database_bytes"] > 0
    assert "4 approved" in command("project_stats", "fleet")
    assert "<b>1</b>awaiting review" in owner.page("")


def test_clearing_needs_confirmation_and_the_log_survives(owner, agent, outsider, command):
    make_rows(owner, agent)
    outsider.note("Theirs.")
    events = owner.list("events/")
    owner.post("clear/", {"confirm": "yes"}, expect=400)
    with pytest.raises(CommandError, match="slug"):
        command("clear_project", "fleet")
    assert owner.post("clear/", {"confirm": "fleet", "kinds": ["notes"]}) == {"erased": {"notes": 1}}
    owner.send("settings/clear/", {"confirm": "fleet", "kinds": ["builds"]})
    assert counts(owner) == [0, 1, 1, 4, 1, 1, 0, 1, 1]
    command("clear_project", "fleet", "--confirm", "fleet")
    assert set(counts(owner)) == {0}
    after = owner.list("events/")
    assert [event["hash"] for event in after[: len(events)]] == [event["hash"] for event in events]
    assert after[-1]["action"] == "project.cleared"
    assert outsider.found("theirs") == ["Theirs."]


def test_each_figure_is_what_its_link_lists(owner, reviewer, agent):
    owner.note("Current.")
    owner.note("Expired.", expires_at="2001-01-01T00:00:00Z")
    for learner in ["", "mira", "teo"]:
        agent.post("messages/", {"conversation": "c", "learner": learner, "role": "user", "content": "Hello."})
    agent.post("learners/", {"learner": "mira", "groups": ["7b"]})
    owner.post("members/", {"username": "rui", "role": "reviewer", "groups": ["7b"]})
    page = reviewer.page("")
    assert [name for name in ["approved note<", "conversation<", "learner<"] if f"<b>1</b>{name}" not in page] == []
