import re

import pytest
from django.contrib.auth.models import User

from projects.models import Memory


def test_a_reviewer_adds_edits_finds_and_revokes(agent, reviewer):
    page = reviewer.send("memory/new/note/", {"text": "Release on Tuesdays.", "category": "convention"})
    assert "approved by rui" in page
    pk = Memory.objects.get().pk
    reviewer.open(f"memory/{pk}/edit/").send("text", {"text": "Release on Mondays."})
    assert "Mondays" in reviewer.page("memory/", q="when do we ship")
    assert agent.found("release") == ["Release on Mondays."]
    reviewer.open(f"memory/{pk}/").send("/revoke/", {"comment": "We ship daily."})
    assert "Mondays" not in reviewer.page("memory/")
    assert "Mondays" in reviewer.page("memory/", status="revoked")
    assert "We ship daily." in reviewer.page(f"chunks/{Memory.objects.get().chunk.pk}/history/")


def test_snippets_and_fixes_can_be_added(reviewer):
    reviewer.send("memory/new/snippet/", {"code": "x = 1", "tags": "a, b", "language": "python"})
    reviewer.send("memory/new/fix/", {"error": "Boom", "fixed_code": "y"})
    assert reviewer.list("snippets/")[0]["tags"] == ["a", "b"]
    assert reviewer.list("fixes/")[0]["original_code"] == ""
    assert "x = 1" not in reviewer.page("memory/", kind="fix")


def test_an_edit_from_a_stale_page_shows_the_clash_and_keeps_what_was_typed(reviewer, owner):
    note = reviewer.note("One.")
    tab = reviewer.open(f"memory/{note['id']}/edit/")
    owner.patch(f"notes/{note['id']}/", {"text": "Two."})
    tab = tab.send("text", {"text": "Three."})
    assert "Since you opened it, olga approved revision 2" in tab and "<del>Two</del>" in tab
    assert (tab.value("text"), Memory.objects.get().text) == ("Three.", "Two.")
    tab.send("text")
    assert Memory.objects.get().text == "Three."


@pytest.mark.parametrize("path", ["memory/{}/edit/", "/admin/projects/note/{}/change/"])
def test_saving_again_after_a_refusal_keeps_a_colleagues_text(reviewer, owner, path):
    User.objects.update(is_staff=True, is_superuser=True)
    note = reviewer.note("One.\n\nTwo.", category="solution")
    tab = reviewer.open(path.format(note["id"]))
    owner.patch(f"notes/{note['id']}/", {"text": "One, theirs.\n\nTwo.", "category": "convention"})
    tab = tab.send("text", {"text": "One.\r\n\r\nTwo, mine.", "pinned": "on"})
    assert "Since you opened it" in tab and not Memory.objects.get().pinned
    tab.send("text")
    assert Memory.objects.values_list("text", "category", "pinned").get() == (
        "One, theirs.\n\nTwo, mine.",
        "convention",
        True,
    )


def test_an_old_edit_page_does_not_bring_back_what_was_revoked(reviewer, owner):
    note = reviewer.note("One.")
    tab = reviewer.open(f"memory/{note['id']}/edit/")
    owner.post(f"notes/{note['id']}/revoke/", {"comment": "Untrue."})
    assert "olga revoked it (“Untrue.”)" in tab.send("text", {"pinned": "on"})
    assert Memory.objects.get().status == "revoked"


def test_revoking_from_an_old_page_is_refused_and_keeps_the_reason(reviewer, owner):
    note = reviewer.note("Wrong.")
    tab = reviewer.open(f"memory/{note['id']}/")
    owner.patch(f"notes/{note['id']}/", {"text": "Right."})
    tab = tab.send("/revoke/", {"comment": "It is wrong."}, expect=409)
    assert "Right." in tab and (tab.value("comment"), Memory.objects.get().status) == ("It is wrong.", "approved")


def test_adding_a_proposals_text_does_not_approve_its_unseen_pin_or_replacement(agent, reviewer):
    old = reviewer.note("Run the tests.")
    agent.note("Use tabs.", pinned=True, supersedes=old["id"])
    reviewer.open("memory/new/note/").send("text", {"text": "Use tabs."})
    assert [(note["status"], note["pinned"]) for note in agent.list("notes/")] == [("approved", False)] * 2


def test_adding_and_saving_say_what_really_happened(reviewer):
    def add(**typed):
        return reviewer.open("memory/new/note/").send("text", typed)

    expired = add(text="Old.", expires_at="2001-01-01T00:00:00")
    assert "expiry has passed" in expired and "can now recall" not in expired
    assert "can now recall" in add(text="New.") and "was here already" in add(text="New.")
    for change in [{"pinned": "on"}, {"expires_at": "2999-01-01T00:00:00"}]:
        tab = add(text="New.", **change)
        assert "now has your settings" in tab and "was here already" not in tab
    assert "Nothing was changed" in reviewer.open(tab.address + "edit/").send("text")


def test_memory_that_is_no_longer_served_can_be_searched(reviewer):
    reviewer.post(f"notes/{reviewer.note('Zebras are revoked.')['id']}/revoke/")
    reviewer.note("Zebras are expired.", expires_at="2001-01-01T00:00:00Z")
    reviewer.note("Zebras are approved.", supersedes=reviewer.note("Zebras are superseded.")["id"])
    states = ["revoked", "expired", "approved", "superseded"]
    for state in states:
        assert re.findall(r"Zebras are (\w+)", reviewer.page("memory/", q="zebra", status=state)) == [state]
    assert sorted(re.findall(r"Zebras are (\w+)", reviewer.page("memory/", q="zebra", status="any_status"))) == sorted(
        states
    )


def test_a_form_refuses_what_the_api_refuses(reviewer):
    assert "may not be blank" in reviewer.send("memory/new/note/", {"text": "  ", "category": "pattern"})
    assert "20000" in reviewer.send("memory/new/note/", {"text": "x" * 20_001, "category": "pattern"})
    assert not Memory.objects.exists()
