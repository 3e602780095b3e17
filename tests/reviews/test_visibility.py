import json

import pytest

from tests.cast import Agent


def everything_readable(caller):
    rows = [caller.list(path) for path in ["notes/", "snippets/", "fixes/", "chunks/", "events/"]]
    for chunk in caller.list("chunks/"):
        rows += [caller.get(f"chunks/{chunk['id']}/")]
        rows += [caller.list(f"chunks/{chunk['id']}/{part}/") for part in ["events", "revisions"]]
    return json.dumps([rows, caller.get("search/", q="hush"), caller.context(query="hush")])


def test_an_agent_reads_no_other_submitters_unapproved_text(agent, other_agent, reviewer):
    agent.note("hush pending")
    reviewer.decide(agent.note("hush rejected"), "reject", comment="hush reason")
    agent.post("snippets/", {"code": "hush()"})
    note = agent.note("Public.")
    reviewer.decide(note)
    change = agent.patch(f"notes/{note['id']}/", {"text": "hush change"})
    reviewer.decide(change, "request_changes", comment="hush comment")
    reviewer.decide(agent.submit("edited", response="hush original"), edits={"response": "Fine."}, comment="hush")
    reviewer.decide(agent.submit("revised"))
    revised = agent.submit("revised", response="hush", label="hush", output="hush", artifact="hush", agent="hush")
    agent.post(f"chunks/{revised['id']}/events/", {"action": "ran", "payload": "hush"})

    readable = everything_readable(other_agent)
    assert "hush" not in readable
    assert "Public." in readable and "mean(x)" in readable
    assert "hush change" in everything_readable(agent)


def test_another_agents_pending_work_is_not_found(agent, other_agent):
    chunk, note = agent.submit(), agent.note("Pending.")
    for path in [f"chunks/{chunk['id']}/", f"chunks/{chunk['id']}/events/", f"notes/{note['id']}/"]:
        other_agent.get(path, expect=404)
    other_agent.patch(f"notes/{note['id']}/", {"pinned": True}, expect=404)
    other_agent.get("chunks/", q="mean", expect=403)


@pytest.mark.parametrize("probe", [{}, {"prompt": "Give the mean."}, {"final_code": "x"}, {"prompt": "New."}])
def test_an_upsert_cannot_read_another_agents_text(agent, other_agent, probe):
    agent.submit(file_path="a.Rmd", response="hush", output="hush")
    assert "hush" not in json.dumps(other_agent.post("chunks/", {"file_path": "a.Rmd", "key": "mean"} | probe))
    assert "hush" not in everything_readable(other_agent)


def test_sending_the_same_text_shares_it(agent, other_agent):
    chunk, note = agent.submit(), agent.note("Shared.")
    assert other_agent.submit()["id"] == other_agent.get(f"chunks/{chunk['id']}/")["id"]
    assert other_agent.note("Shared.")["id"] == other_agent.get(f"notes/{note['id']}/")["id"]


def test_agents_pass_each_other_no_unreviewed_results(agent, other_agent, reviewer):
    agent.post("chunks/", {"key": "draft", "prompt": "Plot it.", "output": "hush", "artifact": "hush"})
    chunk = reviewer.decide(agent.submit(output="hush", error="hush", artifact="hush", label="mine"))
    path = f"chunks/{chunk['id']}/"
    other_agent.patch(path, {"label": "theirs"}, expect=403)
    other_agent.submit(label="theirs", artifact="planted", output="planted")
    assert "hush" not in everything_readable(other_agent)
    assert "planted" not in everything_readable(agent)
    assert [reviewer.get(path)[name] for name in ["label", "artifact", "output"]] == ["mine", "hush", "planted"]


@pytest.mark.parametrize("field", ["label", "session_id", "agent"])
def test_details_changed_after_the_submission_reach_no_other_agent(agent, other_agent, reviewer, field):
    chunk = reviewer.decide(agent.submit(**{field: "as reviewed"}))
    assert other_agent.get(f"chunks/{chunk['id']}/")[field] == "as reviewed"
    assert agent.patch(f"chunks/{chunk['id']}/", {field: "hush"})[field] == "hush"
    agent.post(f"chunks/{chunk['id']}/events/", {"action": "hush"})
    assert "hush" not in everything_readable(other_agent)


@pytest.mark.parametrize("decision", [None, "approve", "reject", "request_changes"])
def test_a_key_with_no_file_belongs_to_its_submitter(agent, other_agent, reviewer, decision):
    chunk = agent.submit(response="hush")
    if decision:
        reviewer.decide(chunk, decision)
    problem = other_agent.post("chunks/", {"key": "mean", "prompt": "Give the mean.", "response": "Mine."}, expect=409)
    assert problem["errors"][0]["field"] == "key" and "hush" not in json.dumps(problem)
    assert agent.submit(response="Again.")["revision"] == 2


def test_a_draft_is_answered_once_and_only_as_it_was_asked(agent, other_agent, project):
    agent.post("chunks/", {"key": "k", "prompt": "Plot it."})
    other_agent.post("chunks/", {"key": "k", "prompt": "Something else.", "response": "1"}, expect=409)
    other_agent.post("chunks/", {"key": "k", "prompt": "Plot it.", "response": "2"})
    Agent(project, "third").post("chunks/", {"key": "k", "prompt": "Plot it.", "response": "3"}, expect=409)


def test_an_agent_is_told_when_anothers_answer_took_the_place_of_its_own_in_a_file(agent, other_agent, reviewer):
    path = f"chunks/{agent.submit(file_path='a.Rmd')['id']}/"
    reviewer.decide(other_agent.submit(file_path="a.Rmd", response="median(x)"), final_code="median(y)")
    assert [caller.get(path)["replaced"] for caller in (agent, other_agent, reviewer)] == [True, False, False]


@pytest.mark.parametrize("decision", [None, "approve", "reject"])
@pytest.mark.parametrize("response", ["mean(x)", "median(x)"])
def test_answering_the_same_chunk_shows_no_unreviewed_details(agent, other_agent, reviewer, decision, response):
    details = {"label": "hush", "session_id": "hush"}
    chunk = agent.submit(file_path="a.Rmd", **({"label": "seen"} if decision == "approve" else details))
    if decision:
        reviewer.decide(chunk, decision)
    agent.patch(f"chunks/{chunk['id']}/", details)
    assert "hush" not in json.dumps(other_agent.submit(file_path="a.Rmd", response=response))
    assert "hush" not in everything_readable(other_agent)


def test_an_earlier_author_cannot_write_the_details_of_anothers_revision(agent, other_agent, reviewer):
    chunk = reviewer.decide(agent.submit(file_path="a.Rmd", label="seen"))
    assert other_agent.submit(file_path="a.Rmd", response="median(x)")["label"] == "seen"
    agent.patch(f"chunks/{chunk['id']}/", {"label": "hush"}, expect=403)
    assert "hush" not in everything_readable(other_agent)


def test_a_members_new_prompt_publishes_no_unreviewed_details(agent, other_agent, reviewer):
    chunk = agent.submit(file_path="a.Rmd", label="hush", session_id="hush")
    assert reviewer.patch(f"chunks/{chunk['id']}/", {"prompt": "Give the sum."})["status"] == "draft"
    assert "hush" not in everything_readable(other_agent)
