from projects.models import Memory


def test_a_reviewer_adds_edits_finds_and_revokes(agent, reviewer):
    page = reviewer.send("memory/new/note/", {"text": "Release on Tuesdays.", "category": "convention"})
    assert "approved by rui" in page
    pk = Memory.objects.get().pk
    reviewer.send(f"memory/{pk}/edit/?revision=1", {"text": "Release on Mondays.", "category": "convention"})
    assert "Mondays" in reviewer.page("memory/", q="when do we ship")
    assert agent.found("release") == ["Release on Mondays."]
    reviewer.send(f"memory/{pk}/revoke/", {"comment": "We ship daily."})
    assert "Mondays" not in reviewer.page("memory/")
    assert "Mondays" in reviewer.page("memory/", status="revoked")
    assert "We ship daily." in reviewer.page(f"chunks/{Memory.objects.get().chunk.pk}/history/")


def test_snippets_and_fixes_can_be_added(reviewer):
    reviewer.send("memory/new/snippet/", {"code": "x = 1", "tags": "a, b", "language": "python"})
    reviewer.send("memory/new/fix/", {"error": "Boom", "fixed_code": "y"})
    assert reviewer.list("snippets/")[0]["tags"] == ["a", "b"]
    assert reviewer.list("fixes/")[0]["original_code"] == ""
    assert "x = 1" not in reviewer.page("memory/", kind="fix")


def test_an_edit_from_a_stale_page_keeps_what_was_typed(reviewer, owner):
    note = reviewer.note("One.")
    owner.patch(f"notes/{note['id']}/", {"text": "Two."})
    page = reviewer.send(f"memory/{note['id']}/edit/?revision=1", {"text": "Three.", "category": "pattern"})
    assert "changed since you opened it" in page and "Three." in page
    assert Memory.objects.get().text == "Two."


def test_a_form_refuses_what_the_api_refuses(reviewer):
    assert "may not be blank" in reviewer.send("memory/new/note/", {"text": "  ", "category": "pattern"})
    assert "20000" in reviewer.send("memory/new/note/", {"text": "x" * 20_001, "category": "pattern"})
    assert not Memory.objects.exists()
