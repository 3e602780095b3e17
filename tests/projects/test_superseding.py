from datetime import timedelta

import pytest
from django.utils import timezone

MYSQL, POSTGRES = "The database is MySQL", "The database is PostgreSQL"


@pytest.fixture
def old(reviewer):
    return reviewer.note(MYSQL)


def test_only_the_replacement_is_served_once_approved(old, agent, reviewer):
    new = agent.note(POSTGRES, supersedes=old["id"])
    assert agent.found("database") == [MYSQL]
    reviewer.decide(new)
    assert agent.found("database") == [POSTGRES]
    assert "MySQL" not in agent.context()
    history = [(note["status"], note["supersedes"], note["superseded_by"]) for note in agent.list("notes/")]
    assert history == [("superseded", None, new["id"]), ("approved", old["id"], None)]
    assert agent.note(MYSQL)["status"] == "superseded"


def test_the_queue_offers_a_similar_memory_for_replacement_and_undo_takes_it_back(old, agent, reviewer):
    new = agent.note(POSTGRES)
    assert f'name="replaces" value="{old["id"]}"' in reviewer.page("queue/")
    reviewer.send(f"chunks/{new['chunk']}/decide/", {"replaces": old["id"], "revision": 1})
    assert agent.found("database") == [POSTGRES]
    reviewer.send(f"chunks/{new['chunk']}/undo/")
    assert agent.found("database") == [MYSQL]
    assert agent.get(f"notes/{new['id']}/")["supersedes"] is None


def test_revoking_a_replacement_does_not_bring_the_old_one_back(old, reviewer):
    reviewer.post(f"notes/{reviewer.note(POSTGRES, supersedes=old['id'])['id']}/revoke/")
    assert reviewer.found("database") == []


def test_a_fact_can_change_back(old, agent, reviewer):
    second = reviewer.note(POSTGRES, supersedes=old["id"])
    reviewer.decide(agent.note(MYSQL, supersedes=second["id"]))
    assert agent.found("database") == [MYSQL]


def test_a_memory_stays_superseded_while_any_replacement_stands(old, reviewer):
    first, _ = (reviewer.note(text, supersedes=old["id"]) for text in [POSTGRES, "The database is SQLite"])
    reviewer.post(f"chunks/{first['chunk']}/undo/")
    assert reviewer.found("database") == ["The database is SQLite"]


def test_only_another_approved_memory_of_the_project_can_be_superseded(old, agent, outsider):
    for pk in [agent.note("Pending.")["id"], outsider.note("Theirs.")["id"]]:
        agent.post("notes/", {"text": POSTGRES, "supersedes": pk}, expect=400)
    assert "itself" in agent.post("notes/", {"text": MYSQL, "supersedes": old["id"]}, expect=400)["detail"]


def test_a_note_expires_with_no_write(agent, reviewer):
    end = timezone.now() + timedelta(seconds=1.5)
    reviewer.note("The freeze lasts until Friday.", pinned=True, expires_at=end.isoformat())
    assert agent.found("freeze") or timezone.now() > end
    while timezone.now() <= end:
        agent.context()
    assert (agent.found("freeze"), agent.context()) == ([], "")
    assert [note["status"] for note in agent.list("notes/", status="expired")] == ["expired"]


def test_an_agent_is_told_what_it_is_repeating(agent, other_agent, reviewer):
    reviewer.note("Run the tests with make test.")
    other_agent.note("Tests are run using make test.")
    reviewer.decide(agent.note("To run the tests, use make test."), "reject", comment="Known.")
    answer = agent.note("You run the tests with `make test`.")
    assert answer["status"] == "pending"
    assert {(each["status"], each["text"], each["reason"]) for each in answer["similar"]} == {
        ("approved", "Run the tests with make test.", ""),
        ("pending", None, ""),
        ("rejected", "To run the tests, use make test.", "Known."),
    }
    assert agent.note("Invoices are paid monthly.")["similar"] == []


def test_the_replacement_of_a_pinned_note_is_pinned(reviewer):
    assert reviewer.note(POSTGRES, supersedes=reviewer.note(MYSQL, pinned=True)["id"])["pinned"]
