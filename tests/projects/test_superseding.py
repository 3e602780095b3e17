from datetime import timedelta

import pytest
from django.utils import timezone

from memory_site.transfer.upgrade import upgrade_project
from projects.actor import Actor
from reviews.changes import Changes

MYSQL, POSTGRES, SQLITE = "The database is MySQL", "The database is PostgreSQL", "The database is SQLite"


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
    tab = reviewer.review(new)
    assert tab.offered("replaces") == [str(old["id"])]
    tab.send("decision", {"replaces": old["id"]})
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


def test_of_two_replacements_only_the_later_is_served(old, agent, reviewer):
    first, second = (agent.note(text, supersedes=old["id"]) for text in [POSTGRES, SQLITE])
    tab = reviewer.review(second)
    reviewer.decide(first)
    tab = tab.send("decision", {"decision": "approve"}, expect=409)
    assert "that this would replace has changed" in tab and POSTGRES in tab
    tab.send("decision", {"decision": "approve"})
    assert agent.found("database") == [SQLITE]
    reviewer.post(f"chunks/{first['chunk']}/undo/", expect=409)
    for undone, served in [(second, POSTGRES), (first, MYSQL)]:
        reviewer.post(f"chunks/{undone['chunk']}/undo/")
        assert agent.found("database") == [served]


def test_two_replacements_in_one_batch_leave_one_served(old, reviewer):
    reviewer.post("notes/", [{"text": text, "supersedes": old["id"]} for text in [POSTGRES, SQLITE]])
    assert reviewer.found("database") == [SQLITE]


def test_the_original_returns_when_every_replacement_is_turned_down(old, reviewer):
    for each in [reviewer.note(text, supersedes=old["id"]) for text in [POSTGRES, SQLITE]]:
        reviewer.decide(each, "reject")
    assert reviewer.found("database") == [MYSQL]


def test_a_memory_that_changed_since_it_was_offered_is_not_replaced(old, agent, reviewer, owner):
    tab = reviewer.review(agent.note(POSTGRES))
    owner.patch(f"notes/{old['id']}/", {"text": "The database is backed up nightly"})
    tab.send("decision", {"replaces": old["id"]}, expect=409)
    assert agent.found("database") == ["The database is backed up nightly"]


def test_erasing_a_replacement_leaves_the_original_revoked_and_editable(old, owner):
    owner.delete(f"notes/{owner.note(POSTGRES, supersedes=old['id'])['id']}/")
    left = owner.get(f"notes/{old['id']}/")
    assert (left["status"], left["superseded_by"], owner.found("database")) == ("revoked", None, [])
    owner.open(f"memory/{old['id']}/edit/").send("text")
    assert owner.found("database") == [MYSQL]


def test_erasing_a_link_of_a_chain_joins_its_ends(old, owner):
    middle = owner.note(POSTGRES, supersedes=old["id"])
    last = owner.note(SQLITE, supersedes=middle["id"])
    owner.delete(f"notes/{middle['id']}/")
    assert owner.get(f"notes/{old['id']}/")["superseded_by"] == last["id"]
    owner.patch(f"notes/{old['id']}/", {"pinned": True}, expect=409)


def test_what_a_revoked_memory_replaced_can_be_brought_back(old, reviewer):
    new = reviewer.note(POSTGRES, supersedes=old["id"])
    reviewer.post(f"notes/{new['id']}/revoke/")
    reviewer.open(f"memory/{old['id']}/edit/").send("text")
    assert reviewer.found("database") == [MYSQL]
    reviewer.decide(new)
    assert reviewer.found("database") == [POSTGRES]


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


@pytest.mark.parametrize("erased_first", [False, True])
def test_replacements_of_an_erased_memory_still_take_each_others_place(old, agent, owner, erased_first):
    first, second = (agent.note(text, supersedes=old["id"]) for text in [POSTGRES, SQLITE])
    steps = [lambda: owner.decide(first), lambda: owner.delete(f"notes/{old['id']}/")]
    for step in reversed(steps) if erased_first else steps:
        step()
    tab = owner.review(second)
    assert "Replaces <a" in tab and f">note {first['id']}</a></h2>" in tab
    tab.send("decision", {"decision": "approve"})
    assert agent.found("database") == [SQLITE]
    assert "Replaces <a" not in owner.review(first)
    owner.post(f"chunks/{second['chunk']}/undo/")
    assert agent.found("database") == [POSTGRES]


def test_replacements_of_an_erased_memory_in_one_batch_leave_one_served(old, agent, owner):
    notes = [agent.note(text, supersedes=old["id"]) for text in [POSTGRES, SQLITE]]
    owner.delete(f"notes/{old['id']}/")
    owner.post("decisions/", {"decision": "approve", "chunks": [{"id": n["chunk"], "revision": 1} for n in notes]})
    assert agent.found("database") == [SQLITE]


def test_a_replacement_reaches_the_end_of_a_chain_whose_start_was_erased(old, agent, owner):
    late = agent.note(SQLITE, supersedes=old["id"])
    middle = owner.note("The database is Oracle", supersedes=old["id"])
    owner.note(POSTGRES, supersedes=middle["id"])
    for note in (old, middle):
        owner.delete(f"notes/{note['id']}/")
    owner.decide(late)
    assert agent.found("database") == [SQLITE]


def test_the_upgrade_serves_only_the_last_of_replacements_that_stood_side_by_side(project, old, owner):
    first, second = (owner.note(text, supersedes=old["id"]) for text in [POSTGRES, SQLITE])
    with project.writing():  # as 0.1.0 left them
        changes = Changes(Actor.operator(project))
        changes.set_replacement(changes.load(memory=first["id"]), None)
        changes.save()
    assert len(owner.found("database")) == 2
    for _ in range(2):
        upgrade_project(project)
    assert owner.found("database") == [SQLITE]
    assert [each["action"] for each in owner.list("events/", actor="upgrade")] == ["memory.superseded"]
    owner.decide(second, "reject")
    assert owner.found("database") == [POSTGRES]
