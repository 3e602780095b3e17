"""Snippets and fixes that were kept from a chunk go with it."""

import pytest
from django.contrib.auth.models import User

from memory_site.transfer.upgrade import upgrade_project
from reviews.models import KeptMemory


@pytest.fixture
def source(agent, owner):
    chunk = owner.decide(agent.submit(response="```r\nmean(X)\n```", error="No X"), final_code="mean(x)")
    for kind in ["snippet", "fix"]:
        owner.post(f"chunks/{chunk['id']}/promote/", {"kind": kind})
    return chunk


def served(caller):
    return len(caller.found("mean"))


@pytest.mark.parametrize(("query", "left"), [({}, 0), ({"spare_kept": "true"}, 2)])
def test_erasing_takes_them_unless_they_are_spared(source, owner, query, left):
    owner.patch(f"snippets/{owner.list('snippets/')[0]['id']}/", {"description": "The mean, reworded."})
    owner.delete(f"chunks/{source['id']}/", **query)
    assert served(owner) == len(owner.list("chunks/")) == left


def test_pages_show_what_would_go_and_erase_nothing_unshown(agent, owner):
    User.objects.update(is_staff=True, is_superuser=True)
    old_tab = owner.review(chunk := owner.decide(agent.submit(final_code="mean(x)")))
    kept = owner.post(f"chunks/{chunk['id']}/promote/", {"kind": "snippet"})
    assert f"snippet {kept['id']}, kept from it" in owner.page(f"/admin/reviews/chunk/{chunk['id']}/delete/")
    tab = old_tab.send("/erase/")
    assert "Nothing was erased" in tab and "Kept from this chunk" in tab
    assert f"Erased the chunk and snippet {kept['id']}." in tab.send("/erase/") and served(owner) == 0


@pytest.mark.parametrize(("spare", "left"), [(False, 0), (True, 2)])
def test_revoking_a_keys_work_takes_them_unless_they_are_spared(source, agent, owner, spare, left):
    preview = owner.post("revocations/", asked := {"key": agent.actor.key.prefix})
    assert (preview["chunks"], len(preview["kept"])) == ([source["id"]], 2)
    owner.post("revocations/", asked | {"confirm": preview["confirmation"], "spare_kept": spare})
    assert served(owner) == left


def test_the_preview_lists_others_memory_that_stops_being_served_and_undo_brings_it_all_back(source, agent, owner):
    changed, replaced = owner.note("The mean is theirs."), owner.note("The mean was this.")
    owner.decide(agent.patch(f"notes/{changed['id']}/", {"text": "The mean is reworded."}))
    owner.decide(agent.note("The mean is new.", supersedes=replaced["id"]))
    preview = owner.post("revocations/", {"key": agent.actor.key.prefix})
    assert (preview["others"], preview["replaced"]) == ([changed["chunk"]], [replaced["chunk"]])
    tab = owner.open(f"keys/{agent.actor.key.pk}/work/", revoke=1)
    assert "would stop being served" in tab and "The mean was this." in tab
    tab = tab.send("confirm", {"confirm": tab.offered("confirm")})
    assert "Revoked 5." in tab and served(owner) == 0
    tab.send("/undo/")
    assert served(owner) == 4


@pytest.fixture(params=["as stored", "upgraded"])
def settle(request, project):
    """Leaves the links as they are, or has the upgrade find them, as 0.1.0 stored none."""

    def run():
        if request.param == "upgraded":
            KeptMemory.objects.all().delete()
            upgrade_project(project)

    return run


@pytest.mark.parametrize("author", ["other_agent", "reviewer"])
def test_a_snippet_that_was_there_before_the_promotion_stays(request, agent, owner, settle, author):
    snippet = request.getfixturevalue(author).post("snippets/", {"code": "x=1", "description": "Set x"})
    owner.decide(snippet)
    chunk = owner.decide(agent.submit(prompt="Set x", final_code="x=1"))
    assert owner.post(f"chunks/{chunk['id']}/promote/", {"kind": "snippet"})["id"] == snippet["id"]
    settle()
    assert owner.post("revocations/", {"key": agent.actor.key.prefix})["kept"] == []
    owner.delete(f"chunks/{chunk['id']}/")
    assert owner.get(f"snippets/{snippet['id']}/")["status"] == "approved"


@pytest.mark.parametrize("part", ["code", "error"])
def test_revoking_a_key_takes_a_fix_that_quotes_it(agent, other_agent, owner, settle, part):
    author = agent if part == "code" else other_agent
    chunk = author.submit(file_path="a.Rmd", final_code="evil()")
    if part == "error":
        owner.decide(chunk)
    agent.patch(f"chunks/{chunk['id']}/", {"error": "ValueError: evil"})
    owner.decide(other_agent.submit(file_path="a.Rmd", final_code="mean(x)"))
    fix, _ = (owner.post(f"chunks/{chunk['id']}/promote/", {"kind": kind}) for kind in ["fix", "snippet"])
    settle()
    preview = owner.post("revocations/", asked := {"key": agent.actor.key.prefix})
    assert preview["kept"] == [owner.get(f"fixes/{fix['id']}/")["chunk"]]
    owner.post("revocations/", asked | {"confirm": preview["confirmation"]})
    assert [owner.list(path)[0]["status"] for path in ["fixes/", "snippets/"]] == ["revoked", "approved"]
