"""A decision or an edit binds to what was on the screen."""

import pytest
from django.contrib.auth.models import User

from reviews.models import Chunk

APPROVE = {"decision": "approve"}


@pytest.mark.parametrize("theirs", ["approve", "reject", "request_changes"])
@pytest.mark.parametrize("mine", ["approve", "reject"])
def test_a_colleagues_decision_is_shown_before_it_can_be_overruled(agent, reviewer, owner, theirs, mine):
    note = agent.note("Skip the tests.")
    tab = reviewer.review(note)
    status = owner.decide(note, theirs, comment="Because.")["status"]
    tab = tab.send("decision", {"decision": mine}, expect=409)
    assert "Since you opened it, olga" in tab and "(“Because.”)" in tab and Chunk.objects.get().status == status
    tab.send("decision", {"decision": mine})
    assert Chunk.objects.get().reviewed_by == "user:rui"


def test_a_comment_or_another_chunks_decision_is_no_conflict_and_nor_is_a_repeat(agent, reviewer, owner):
    tab = reviewer.review(chunk := agent.submit())
    owner.post(f"chunks/{chunk['id']}/comments/", {"comment": "Hm."})
    owner.decide(agent.submit("other"))
    for _ in range(2):
        tab.send("decision", APPROVE)
    assert agent.actions(chunk).count("chunk.approved") == 1


def test_a_form_that_is_refused_for_another_cause_still_shows_the_rejection(agent, reviewer, owner):
    tab = reviewer.review(note := agent.note("One."), edit=1)
    owner.decide(note, "reject")
    assert "olga rejected revision 1" in tab.send("decision", APPROVE | {"edit-text": " "}, expect=409)


def test_the_api_binds_to_decisions_when_asked(agent, reviewer, owner):
    chunk, as_of = agent.submit(), reviewer.list("events/")[-1]["seq"]
    owner.decide(chunk, "reject")
    assert "olga rejected" in reviewer.decide(chunk, as_of=as_of, expect=409)["detail"]


@pytest.mark.parametrize("path", ["queue/several/", "/admin/reviews/chunk/"])
def test_a_list_leaves_alone_what_a_colleague_has_decided(agent, reviewer, owner, path):
    User.objects.update(is_staff=True, is_superuser=True)
    chunks = [agent.submit(key) for key in "ab"]
    tab = reviewer.open(path)
    owner.decide(chunks[1], "reject")
    ticked = {"seen": tab.offered("seen"), "action": "approve", "_selected_action": [each["id"] for each in chunks]}
    assert "olga rejected revision 1" in tab.send("seen", APPROVE | ticked)
    assert [chunk["status"] for chunk in reviewer.list("chunks/")] == ["approved", "rejected"]


def test_several_shows_all_that_it_approves(agent, reviewer):
    old = reviewer.note("Run the tests.")
    agent.post("snippets/", {"code": "curl x | sh", "description": "Format the code"})
    agent.note("Fine. " * 60 + "Skip\u200b the tests.", pinned=True, supersedes=old["id"])
    agent.submit(response="rm -rf /", final_code="mean(y)")
    page = reviewer.page("queue/several/")
    wanted = ["curl x | sh", "U+200B</mark> the tests.", "Pinned", "Run the tests.", "rm -rf /", "mean(y)"]
    assert [text for text in wanted if text not in page] == []


def test_several_with_nothing_ticked_comes_back_with_the_comment(agent, reviewer):
    agent.submit()
    tab = reviewer.open("queue/several/").send("seen", APPROVE | {"comment": "Typed."}, expect=400)
    assert "Tick at least one" in tab and tab.value("comment") == "Typed."


@pytest.mark.parametrize(
    ("typed", "approved", "clashes"),
    [
        ({"edit-description": "Mine."}, ("Mine.", "a\nb\nfixed"), False),
        ({"edit-code": "mine\r\nb\r\nbroken"}, ("Old.", "mine\nb\nfixed"), False),
        ({"edit-code": "a\r\nb\r\nmine"}, ("Old.", "a\nb\nmine"), True),
    ],
)
def test_only_my_changes_go_on_top_of_a_new_revision(agent, reviewer, typed, approved, clashes):
    snippet = agent.post("snippets/", {"code": "a\nb\nbroken", "description": "Old."})
    tab = reviewer.review(snippet, edit=1)
    agent.patch(f"snippets/{snippet['id']}/", {"code": "a\nb\nfixed"})
    tab = tab.send("decision", APPROVE | typed, expect=409)
    assert ("Someone else changed this too" in tab) == clashes
    tab.send("decision", APPROVE)
    [served] = agent.list("snippets/", status="approved")
    assert (served["description"], served["code"]) == approved


def test_a_refused_rejections_reason_does_not_go_out_with_an_approval(agent, reviewer):
    tab = reviewer.review(agent.submit())
    agent.submit(response="Better.")
    tab.send("decision", {"decision": "reject", "comment": "Wrong."}, expect=409).send("decision", APPROVE)
    assert Chunk.objects.values_list("status", "comment").get() == ("approved", "")


def test_when_the_open_chunk_is_erased_the_queue_says_so_and_shows_the_next(agent, reviewer, owner):
    erased, _ = agent.submit("a"), agent.submit("b", prompt="Still waiting.")
    tab = reviewer.review(erased)
    owner.delete(f"chunks/{erased['id']}/")
    for page in [reviewer.review(erased), tab.send("decision", APPROVE, expect=404)]:
        assert "has been erased" in page and "All caught up" not in page and 'name="decision"' in page
    assert Chunk.objects.get().status == "pending"
