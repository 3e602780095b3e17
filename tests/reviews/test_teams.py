import re

import pytest
from django.contrib.auth.models import User

from tests.cast import Agent


@pytest.fixture
def quorum(owner):
    owner.patch("", {"quorum": 2})


def seen(*chunks):
    return [{"id": chunk["id"], "revision": chunk["revision"]} for chunk in chunks]


def test_one_person_counts_once_towards_a_quorum(quorum, agent, reviewer, owner):
    note = agent.note("Deploy on Tuesdays.")
    assert reviewer.decide(note)["endorsed_by"] == ["rui"]
    reviewer.decide(note, expect=200)
    reviewer.send(f"chunks/{note['chunk']}/decide/", {"decision": "approve", "revision": 1, "comment": "Again."})
    assert agent.found("deploy") == []
    assert reviewer.post("chunks/next/") is None and "All caught up" in reviewer.page("queue/")
    assert "1 of the 2 needed" in owner.page("queue/")
    assert owner.decide(note)["status"] == "approved"
    assert agent.found("deploy") == ["Deploy on Tuesdays."]
    assert owner.post(f"chunks/{note['chunk']}/undo/")["endorsed_by"] == ["rui"]
    assert agent.found("deploy") == []


def test_an_edit_or_a_rejection_restarts_the_count(quorum, agent, reviewer, owner):
    reviewer.decide(chunk := agent.submit())
    edited = owner.decide(chunk, final_code="median(x)")
    assert (edited["status"], edited["endorsed_by"]) == ("pending", ["olga"])
    assert reviewer.post("chunks/next/")["id"] == chunk["id"]
    reviewer.decide(edited, "reject")
    assert reviewer.decide(edited)["endorsed_by"] == ["rui"]
    assert owner.decide(edited)["status"] == "approved"


def test_a_reviewers_own_memory_needs_the_quorum_until_it_is_lowered(quorum, reviewer, owner):
    assert [reviewer.note("Mine.")["status"] for _ in range(2)] == ["pending", "pending"]
    owner.patch("", {"quorum": 1})
    assert reviewer.decide(reviewer.post("chunks/next/"))["status"] == "approved"


def test_nothing_short_of_the_quorum_is_called_approved(quorum, agent, reviewer):
    chunk = agent.submit()
    answer = reviewer.post("decisions/", {"decision": "approve", "chunks": seen(chunk)})
    assert answer["decided"] == answer["awaiting_others"] == [chunk["id"]]
    assert "until enough people" in reviewer.send("memory/new/note/", {"text": "Mine.", "category": "pattern"})
    [note] = reviewer.list("notes/")
    assert "until enough people" in reviewer.send(
        f"memory/{note['id']}/edit/", {"text": "Ours.", "category": "pattern"}
    )


def test_comments_reach_the_submitter_as_feedback(agent, other_agent, reviewer):
    chunk = agent.submit()
    page = reviewer.send(f"chunks/{chunk['id']}/decide/", {"decision": "comment", "revision": 1, "comment": "Why?"})
    assert "Why?" in page and agent.get(f"chunks/{chunk['id']}/")["status"] == "pending"
    reviewer.decide(chunk, comment="Fine.")
    first, second = agent.list("feedback/")
    assert [first["payload"], second["payload"]] == [{"comment": "Why?"}, {"comment": "Fine."}]
    assert agent.list("feedback/", cursor=first["seq"]) == [second]
    assert agent.list("feedback/", limit=1) == [first, second]
    assert agent.list("feedback/", action="chunk.approved", limit=1) == [second]
    assert other_agent.list("feedback/") == []
    assert [each["payload"] for each in other_agent.list(f"chunks/{chunk['id']}/comments/")] == [None]


def test_a_thousand_are_decided_in_a_few_queries(agent, reviewer, django_assert_max_num_queries):
    chunks = agent.post("chunks/", [{"key": str(number), "response": "r"} for number in range(1000)])
    agent.submit("7", response="Changed since.")
    with django_assert_max_num_queries(60):
        tally = reviewer.post("decisions/", {"decision": "approve", "chunks": seen(*chunks)})
    assert (len(tally["decided"]), [each["id"] for each in tally["skipped"]]) == (999, [chunks[7]["id"]])


@pytest.mark.parametrize("path", ["queue/several/", "/admin/reviews/chunk/"])
def test_pages_decide_on_the_revisions_that_they_showed(agent, reviewer, path):
    User.objects.update(is_staff=True, is_superuser=True)
    ids = [agent.submit(key)["id"] for key in "ab"]
    shown = re.findall(r'name="seen" value="([\d:]+)"', reviewer.page(path))
    agent.submit("b", response="Changed since.")
    form = {"seen": shown, "decision": "approve", "action": "approve", "_selected_action": ids}
    assert "Decided 1. Left 1 alone." in reviewer.send(path, form)
    assert [chunk["status"] for chunk in reviewer.list("chunks/")] == ["approved", "pending"]


def test_the_queue_can_put_the_riskiest_or_the_most_wanted_first(agent, reviewer):
    plain, unsure, failed = agent.submit("a"), agent.submit("b", uncertainty="high"), agent.submit("c", error="Boom")
    note = agent.note("The staging database is PostgreSQL.")
    agent.found("staging database")
    assert reviewer.post("chunks/next/", {"order": "asked"})["id"] == note["chunk"]
    assert reviewer.post("chunks/next/", {"order": "risk", "after": failed["id"]})["id"] == unsure["id"]
    page = reviewer.send(f"chunks/{failed['id']}/decide/?order=risk", {"decision": "reject", "revision": 1})
    assert f'data-chunk="{unsure["id"]}"' in page
    assert reviewer.page("queue/", arrived_after=plain["id"]) == '{"arrivals": 2}'


def test_one_keys_work_is_revoked_after_a_preview(project, agent, owner):
    same_name = Agent(project, "forge")
    owner.decide(kept := same_name.note("Kept."))
    owner.decide(agent.note("Early."))
    since = owner.list("events/")[-1]["created_at"]
    owner.decide(bad := agent.note("Bad."), edits={"text": "Bad, reworded."})
    agent.patch(f"notes/{kept['id']}/", {"text": "Spoiled."})
    asked = {"key": agent.actor.key.prefix, "since": since}
    preview = owner.post("revocations/", asked)
    assert (preview["chunks"], preview["done"]) == ([kept["chunk"], bad["chunk"]], False)
    agent.submit()
    owner.post("revocations/", asked | {"confirm": preview["confirmation"]}, expect=409)
    assert "Revoke 3 chunks" in owner.page(f"keys/{agent.actor.key.pk}/work/", since=since)
    owner.post("revocations/", asked | {"confirm": owner.post("revocations/", asked)["confirmation"]})
    assert [note["text"] for note in owner.list("notes/", status="approved")] == ["Kept.", "Early."]
    assert owner.post("chunks/next/") is None


def test_revoking_a_keys_work_reaches_old_approvals_and_spares_other_agents(agent, other_agent, owner):
    owner.decide(agent.submit(file_path="a.Rmd", response="Bad."))
    owner.decide(other_agent.submit(file_path="a.Rmd", response="Good."))
    owner.decide(note := agent.note("Wrong."))
    other_agent.patch(f"notes/{note['id']}/", {"text": "Right."})
    asked = {"key": agent.actor.key.prefix}
    owner.post("revocations/", asked | {"confirm": owner.post("revocations/", asked)["confirmation"]})
    [link] = owner.post("documents/check/", {"file_path": "a.Rmd", "chunks": [{"prompt": "Give the mean."}]})["chunks"]
    assert [approval["text"] for approval in link["approvals"]] == ["Good."]
    assert (agent.found("Wrong."), owner.post("chunks/next/")["response"]) == ([], "Right.")
