"""What each release stored opens whole today. The files under tests/data/released are never written again."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest
from django.db import connection

from projects.models import Note, Project
from tests.cast import Agent, Person
from tests.databases import scratch_database
from tests.servers import Server

RELEASES = sorted((Path(__file__).parents[1] / "data/released").iterdir())
# What a row had in a release, it still has, but for these, which a restore or a reader decides.
NOT_KEPT = {"id", "chunk", "memory", "supersedes", "superseded_by", "current_importance"}


def facts_of(folder):
    return json.loads((folder / "facts.json").read_text())


def assert_whole(read, facts, but=frozenset()):
    for name, before in facts["lists"].items():
        after = read(f"{name}/")
        assert len(after) == len(before)
        for old, new in zip(before, after, strict=True):
            assert {key: new[key] for key in old.keys() - but} == {key: old[key] for key in old.keys() - but}


@pytest.fixture(scope="module", params=RELEASES, ids=lambda folder: folder.name)
def upgraded(request, tmp_path_factory):
    """A release's own site, on this run's kind of database, started by today's code."""
    folder, home = request.param / connection.vendor, tmp_path_factory.mktemp("released") / "home"
    with scratch_database() as url, Server(home, DATABASE_URL=url) as site:
        if url:
            subprocess.run(["pg_restore", "--no-owner", "--dbname", url, folder / "site.dump"], check=True)
        else:
            shutil.unpack_archive(folder / "home.zip", home)
        site.folder, site.facts = folder, facts_of(folder)
        site.as_ = lambda name, slug="fleet": site.api(slug, site.facts["keys"][name])
        yield site.start()


def test_a_released_site_opens_whole_verifies_and_goes_on_working(upgraded, tmp_path):
    olga, agent = upgraded.as_("olga"), upgraded.as_("olga's agent")
    assert_whole(lambda path: olga.get(path)["results"], upgraded.facts, but={"current_importance"})
    assert [hit["text"] for hit in agent.get("search/", q="database", kind="note")["results"]] == [
        "The database is PostgreSQL."
    ]

    shutil.copy(upgraded.folder / "report.Rmd", tmp_path)
    upgraded.environment |= {
        "MEMORY_SITE_URL": upgraded.url,
        "MEMORY_SITE_KEY": upgraded.facts["keys"]["olga"],
        "MEMORY_SITE_PROJECT": "fleet",
    }
    for arguments in (["check_docs"], ["check_docs", "--offline"], ["saveback"]):
        assert "AI chunks: 2. Problems: 0." in upgraded.run(*arguments, cwd=tmp_path).stdout
    assert (tmp_path / "report.Rmd").read_bytes() == (upgraded.folder / "report.Rmd").read_bytes()

    notes = {note["text"]: note for note in olga.get("notes/")["results"]}
    decision = {"decision": "approve", "revision": 1}
    assert olga.post(f"chunks/{notes['Half approved.']['chunk']}/decisions/", decision)["status"] == "approved"
    # Its replacement was erased, which that release could not recover from.
    assert olga.ok("PATCH", f"notes/{notes['Deploy on Tuesdays.']['id']}/", {})["status"] == "approved"
    olga.ok("DELETE", f"chunks/{olga.get('chunks/', key='sum')['results'][0]['id']}/")
    assert olga.get("fixes/")["results"] == [] and len(olga.get("snippets/")["results"]) == 1
    assert "verify" in upgraded.run("verify_audit", "--checkpoint", upgraded.facts["checkpoint"]).stdout


def test_what_a_removed_owner_made_ends_with_the_upgrade_and_others_grants_stay(upgraded):
    assert upgraded.as_("carl's agent").request("GET", "")[0] == 401
    assert upgraded.as_("outside", "outside").get("")["shared"] is None
    assert upgraded.as_("dora's agent").request("GET", "")[0] == 200
    upgraded.run("remove_member", "fleet", "dora")
    assert upgraded.as_("dora's agent").request("GET", "")[0] == 401


@pytest.fixture(
    params=[release / vendor for release in RELEASES for vendor in ("sqlite", "postgresql")],
    ids=lambda folder: f"{folder.parent.name}-{folder.name}",
)
def folder(request):
    return request.param


def restored(command, folder):
    command("restore_project", folder / "fleet.jsonl", "--as", "old")
    assert "verify" in command("verify_audit", "old", "--checkpoint", facts_of(folder)["checkpoint"])
    return Person(Project.objects.get(slug="old"), "olga", "owner")


def test_a_released_export_is_restored_whole(project, command, folder):
    owner = restored(command, folder)
    assert_whole(owner.list, facts_of(folder), but=NOT_KEPT)
    owner.delete(f"chunks/{owner.list('chunks/', key='sum')[0]['id']}/")
    assert owner.list("fixes/") == []


@pytest.mark.tampers
def test_a_field_added_to_notes_leaves_old_revisions_valid_and_is_itself_verified(project, command, monkeypatch):
    monkeypatch.setattr(Note, "content_fields", [*Note.content_fields, "context"])  # a column that notes lack
    owner = restored(command, RELEASES[0] / connection.vendor)
    [changed] = [note for note in owner.list("notes/") if note["revision"] == 3]
    assert "Changes since revision 2" in owner.review(changed)
    assert owner.note("Run the tests with make test.")["revision"] == 1 and owner.get("audit/")["ok"]
    owner.project.memory_set.filter(kind="note").update(context="Planted.")
    assert "differs from revision" in owner.get("audit/")["fault"]


def test_a_learners_old_conversation_is_not_reached_by_its_name_alone(project, command):
    owner = restored(command, RELEASES[0] / connection.vendor)
    agent, message = Agent(owner.project, "newcomer"), {"conversation": "lesson", "role": "user", "content": "Mine."}
    # With no key of the learner's, a tutor began it, and this may be that tutor.
    assert "Say whose" in agent.post("context/", {"conversation": "lesson"}, expect=400)["detail"]
    assert "Say whose" in agent.post("messages/", message, expect=400)["detail"]

    owner.post("keys/", {"agent": "tutor", "learner": "s01"})
    assert "Why?" not in agent.context(conversation="lesson")
    assert agent.post("messages/", message)["learner"] == ""
    assert [row["content"] for row in agent.list("messages/", conversation="lesson")] == ["Mine."]
    assert "Why?" in agent.context(conversation="lesson", learner="s01")
