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
    reviewer.review(note).send("decision", {"decision": "approve", "comment": "Again."})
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
    assert "until enough people" in reviewer.open(f"memory/{note['id']}/edit/").send("text", {"text": "Ours."})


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
    assert reviewer.browser.get("/p/fleet/queue/", {"arrived_after": plain["id"]}).json()["arrivals"] == 2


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


def test_a_first_approval_is_shown_as_awaiting_others(quorum, agent, reviewer, owner):
    note = agent.note("Deploy on Tuesdays.")
    tab = reviewer.review(note).send("decision", {"decision": "approve"})
    assert "Awaiting others: Deploy on Tuesdays." in tab and "Approved:" not in tab and "1 that you approved" in tab
    assert "Deploy on Tuesdays." in reviewer.page("queue/", status="awaiting_others")
    assert "<b>0</b>awaiting review" in reviewer.page("") and "<b>1</b>awaiting review" in owner.page("")
    owner.decide(note)
    assert "approved by rui and olga" in owner.page(f"memory/{note['id']}/")
    log = owner.page("audit/", action="chunk.approved")
    assert "<strong>rui</strong> approved revision 1" in log and ", after <strong>rui</strong>" in log


@pytest.mark.parametrize("path", ["settings/", "/admin/projects/project/{}/change/"])
def test_a_form_refuses_a_quorum_that_cannot_be_met(owner, reviewer, viewer, path):
    User.objects.update(is_staff=True, is_superuser=True)
    tab = owner.open(path.format(owner.project.pk)).send("quorum", {"quorum": 3})
    assert "only 2 may" in tab and (tab.value("quorum"), owner.get("")["quorum"]) == ("3", 1)


def test_a_quorum_out_of_reach_is_announced_however_it_came_about(owner):
    assert "only 1 may" in owner.patch("", {"quorum": 2})["warning"]
    assert all("Nothing can be approved" in owner.page(path) for path in ["queue/", "members/", "settings/"])


def test_undo_takes_back_a_whole_batch_but_for_what_was_decided_since(agent, reviewer, owner):
    chunks = [agent.submit(key) for key in "abcd"]
    reviewer.decide(chunks[0])
    tab = reviewer.open("queue/several/")
    tab = tab.send("seen", {"seen": tab.offered("seen"), "decision": "approve"})
    assert "Approved: 3 chunks" in tab and "Approved: 3 chunks" in reviewer.page("queue/")
    owner.decide(chunks[3], "reject")
    assert "Undid 2. Left 1 alone." in tab.send("/undo/")
    assert [chunk["status"] for chunk in owner.list("chunks/")] == ["approved", "pending", "pending", "rejected"]
    batch = reviewer.post("decisions/", {"decision": "reject", "chunks": seen(*chunks[1:3])})["batch"]
    assert [len(reviewer.post("decisions/undo/", {"batch": batch})["undone"]) for _ in range(2)] == [2, 0]
