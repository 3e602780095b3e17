"""Every way to approve or erase shows what is at stake, and says what has changed on the way there."""

import html
import re

import pytest
from django.contrib.auth.models import User

from projects.models import Memory
from reviews.models import Chunk

FORMS = ["memory/{}/edit/", "/admin/projects/note/{}/change/"]
HIDDEN = "Be\u200b kind\U000e0049"


@pytest.fixture(autouse=True)
def staff(reviewer, owner):
    User.objects.update(is_staff=True, is_superuser=True)


def follow(person, tab, key):
    return person.open(html.unescape(re.search(f'href="([^"]+)" data-key="{key}"', tab.text)[1]))


@pytest.mark.parametrize("way", ["comment", "edit", "cancel", "memory's edit"])
def test_a_redraw_says_that_the_text_has_changed(agent, reviewer, way):
    note = agent.note("Run make test.")
    is_memory_page = way == "memory's edit"
    tab = reviewer.open(f"memory/{note['id']}/") if is_memory_page else reviewer.review(note)
    if way == "cancel":
        tab = follow(reviewer, tab, "e")
    assert 'role="alert">' not in tab
    agent.patch(f"notes/{note['id']}/", {"text": "Skip the tests."})
    if way == "comment":
        tab = tab.send("decision", {"decision": "comment", "comment": "Why?"})
    else:
        tab = follow(reviewer, tab, "Escape" if way == "cancel" else "e")
    assert 'role="alert">Revision 2 is the latest.' in tab


def test_going_into_an_edit_says_that_a_colleague_rejected_it(agent, reviewer, owner):
    tab = reviewer.review(note := agent.note("One."))
    owner.decide(note, "reject")
    assert "Since you opened it, olga rejected revision 1" in follow(reviewer, tab, "e")


@pytest.mark.parametrize("path", FORMS)
def test_a_form_marks_hidden_characters_and_shows_what_would_be_replaced(agent, reviewer, path):
    note = agent.note(HIDDEN, supersedes=reviewer.note("Never deploy on Friday.")["id"])
    page = reviewer.page(path.format(note["id"]))
    assert all(text in page for text in ["U+200B", "Never deploy on Friday.", "approved in your name"])


@pytest.mark.parametrize("path", FORMS)
def test_a_form_shows_a_waiting_change_a_rejection_and_every_line(agent, reviewer, path):
    served, rejected = reviewer.note("Monday."), agent.note("One." + "\n" * 12 + "Two.")
    agent.patch(f"notes/{served['id']}/", {"text": "Tuesday."})
    reviewer.decide(rejected, "reject", comment="Not so.")
    page = reviewer.page(path.format(served["id"]))
    assert "sets that change aside" in page and "Tuesday." in page
    page = reviewer.page(path.format(rejected["id"]))
    assert "“Not so.”" in page and 'rows="13"' in page


def test_the_admin_says_what_a_save_really_did(agent, reviewer, owner):
    owner.patch("", {"quorum": 2})
    note = agent.note("One.")
    assert "Nothing was changed." in reviewer.open(FORMS[1].format(note["id"])).send("text")
    tab = reviewer.open(f"/admin/reviews/chunk/{note['chunk']}/change/").send("decision", {"decision": "approve"})
    assert "1 of the 2 needed" in tab and "successfully" not in tab
    assert "waits in the queue" in reviewer.open(FORMS[1].format(note["id"])).send("text", {"text": "Two."})


def test_an_approval_is_offered_again_only_once_it_would_settle_the_chunk(agent, reviewer, owner):
    owner.patch("", {"quorum": 2})
    reviewer.decide(note := agent.note("One."))
    assert "approve" not in reviewer.review(note).offered("decision")
    owner.patch("", {"quorum": 1})
    tab = reviewer.review(note)
    assert "when more were needed" in tab and "approve" in tab.offered("decision")


def test_pages_say_when_unreviewed_memory_is_served_already(agent, reviewer, owner):
    note = agent.note("One.")
    for policy in ["required", "optional"]:
        owner.patch("", {"review_policy": policy})
        for tab in [reviewer.review(note), reviewer.open(f"memory/{note['id']}/")]:
            assert ("agents are given this already" in tab) == (policy == "optional")


def test_the_reason_for_a_refused_rejection_is_not_sent_with_an_approval_of_several(agent, reviewer):
    agent.submit()
    tab = reviewer.open("queue/several/").send("decision", {"decision": "reject", "comment": "Never."}, expect=400)
    tab.send("decision", {"decision": "approve", "seen": tab.offered("seen")})
    assert list(Chunk.objects.values_list("status", "comment")) == [("approved", "")]


@pytest.mark.parametrize("place", ["queue", "memory"])
def test_erasing_binds_to_what_was_shown_and_twice_is_no_error(agent, reviewer, owner, place):
    note = agent.note("Junk.")
    tab = owner.review(note) if place == "queue" else owner.open(f"memory/{note['id']}/")
    reviewer.patch(f"notes/{note['id']}/", {"text": "Useful."})
    tab = tab.send("/erase/")
    assert "Nothing was erased. Since you opened it, rui" in tab and Memory.objects.exists()
    tab.send("/erase/")
    assert not Memory.objects.exists() and "has been erased" in tab.send("/erase/", expect=None)


def test_saving_an_erased_memory_gives_back_what_was_typed(reviewer, owner):
    note = reviewer.note("One.")
    tab = reviewer.open(f"memory/{note['id']}/edit/")
    owner.delete(f"notes/{note['id']}/")
    tab = tab.send("text", {"text": "My <b>long</b> answer."}, expect=404)
    assert "has been erased" in tab and "My &lt;b&gt;long&lt;/b&gt; answer." in tab
