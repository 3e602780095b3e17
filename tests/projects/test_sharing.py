from importlib import import_module

import pytest
from django.apps import apps

from projects.actions.projects import create_project, delete_project
from projects.models import Receipt
from tests.cast import Agent, Person


@pytest.fixture
def team(owner):
    """The owner's other project, which this one reads."""
    team = Person(create_project(slug="team"), "olga", "owner")
    owner.patch("", {"shared": "team"})
    return team


def test_approved_shared_memory_is_recalled_and_marked(team, agent, viewer):
    note = team.note("Indent with tabs.", pinned=True)
    team.post("fixes/", {"error": "KeyError: 'a'", "original_code": "", "fixed_code": "b"})
    assert [hit["shared"] for hit in agent.get("search/", q="indent", kind="note")["results"]] == [True]
    assert f"[note {note['id']} pattern shared]" in agent.context()
    assert agent.post("fixes/match/", {"error": "KeyError: 'a'"})["match"]["shared"]
    assert agent.list("notes/") == []
    assert agent.list("notes/", shared="true") == [agent.get(f"notes/{note['id']}/")]
    assert "Indent with tabs." in viewer.page(f"memory/{note['id']}/")
    team.post(f"notes/{note['id']}/revoke/")
    assert agent.found("indent", kind="note") == []


def test_nothing_else_of_the_shared_project_is_reached(team, owner, agent):
    Person(create_project(slug="further"), "olga", "owner").note("Tabs, further away.")
    team.patch("", {"review_policy": "optional", "shared": "further"})
    unreviewed = Agent(team.project, "forge").note("Tabs, unreviewed.")
    team.post("messages/", {"conversation": "c", "role": "user", "content": "Tabs, said."})
    assert agent.found("tabs", kind="note,message") == []
    assert agent.context(query="tabs", history=True) == ""
    agent.get(f"notes/{unreviewed['id']}/", expect=404)
    path = f"notes/{team.note('Theirs.')['id']}/"
    owner.patch(path, {"text": "Mine."}, expect=404)
    owner.delete(path, expect=404)


def test_sharing_takes_the_owner_of_both(owner, outsider):
    Person(outsider.project, "olga", "reviewer")
    for slug in ["elsewhere", "fleet", "missing"]:
        owner.patch("", {"shared": slug}, expect=400)


def test_the_shared_projects_owner_can_end_it(team, agent):
    team.note("Indent with tabs.")
    assert "Stop sharing" in team.page("settings/")
    team.send("settings/unshare/", {"reader": "fleet"})
    assert agent.found("indent") == []


def repeat(agent, expect=None):
    body = {"text": "Ana lives at 12 Wisteria Lane now."}
    return agent.post("notes/", body, headers={"Idempotency-Key": "1"}, expect=expect)


@pytest.mark.parametrize("how", ["erased", "erased after the share ended", "deleted with its project"])
def test_a_readers_saved_answers_do_not_keep_erased_text(team, owner, agent, how):
    note = team.note("Ana lives at 12 Wisteria Lane.")
    assert repeat(agent)["similar"][0]["text"] == repeat(agent)["similar"][0]["text"] == note["text"]
    if how == "erased after the share ended":
        owner.patch("", {"shared": None})
    if how == "deleted with its project":
        delete_project(actor=team.actor, confirm="team")
    else:
        team.delete(f"notes/{note['id']}/")
    assert "carried out" in repeat(agent, expect=409)["detail"]
    assert note["text"] not in str(list(Receipt.objects.values()))


def test_the_upgrade_drops_only_the_saved_answers_that_quote_other_memory(team, agent):
    team.note("Ana lives at 12 Wisteria Lane.")
    repeat(agent)
    agent.post("notes/", {"text": "Indent with tabs."}, headers={"Idempotency-Key": "2"})
    import_module("projects.migrations.0005_forget_quoting_answers").forget_quoting_answers(apps, None)
    repeat(agent, expect=409)
    assert agent.post("notes/", {"text": "Indent with tabs."}, headers={"Idempotency-Key": "2"})["similar"] == []
