import pytest

from projects.models import Memory
from reviews.models import Chunk

SAMPLES = {
    "notes/": {"text": "Parse dates with dateutil.", "category": "solution", "pinned": True},
    "snippets/": {"code": " parse(text)\n", "description": "Dates", "tags": ["a,b"], "context": "c", "language": "py"},
    "fixes/": {"error": "ValueError: bad dates", "original_code": "a", "fixed_code": "b", "description": "d"},
}


@pytest.mark.parametrize("path", SAMPLES)
def test_memory_is_served_only_once_approved(agent, reviewer, path):
    proposed = agent.post(path, SAMPLES[path], expect=201)
    assert proposed.items() >= (SAMPLES[path] | {"status": "pending", "proposed_by": "forge"}).items()
    held = agent.get("search/", q="dates")
    assert (held["results"], held["awaiting_review"], agent.context(query="dates")) == ([], 1, "")
    reviewer.decide(proposed)
    served = agent.get("search/", q="dates")
    assert [(hit["id"], hit["reviewed"]) for hit in served["results"]] == [(proposed["id"], True)]
    assert served["awaiting_review"] == 0
    assert agent.post("context/", {"query": "dates"})["sources"][0]["id"] == proposed["id"]
    assert agent.get(f"{path}{proposed['id']}/")["approved_by"] == "rui"


def test_a_reviewers_own_memory_is_approved_at_once(agent, reviewer):
    assert reviewer.note("Mine.")["status"] == "approved"
    pending = agent.note("Theirs.")
    assert reviewer.note("Theirs.").items() >= {"id": pending["id"], "status": "approved"}.items()


def test_the_same_note_fifty_times_is_one_note_and_one_review(agent):
    first = agent.note("Once.")
    answers = agent.post("notes/", [{"text": "Once."}] * 48 + [{"text": " Once.\n"}], expect=200)
    assert {answer["id"] for answer in answers} == {first["id"]}
    assert agent.actions(first) == ["chunk.submitted"]
    assert len({note["id"] for note in agent.post("notes/", [{"text": "Twice."}] * 2)}) == 1


def test_notes_that_share_fifty_characters_are_both_kept(agent):
    start = "Reminder emails for overdue tools are sent once a day, at "
    assert agent.note(start + "07:00")["id"] != agent.note(start + "07:30")["id"]


def test_a_category_ignores_case_and_an_unknown_one_names_the_choices(agent):
    assert agent.note("A.", category="Solution")["category"] == "solution"
    problem = agent.post("notes/", {"text": "B.", "category": "misc"}, expect=400)
    assert "pattern, preference, solution, convention" in problem["errors"][0]["detail"]


@pytest.mark.parametrize("extra", [{}, {"category": "solution"}])
def test_rejected_text_gets_its_rejection_again(agent, other_agent, reviewer, extra):
    reviewer.decide(agent.note("The user said hello."), "reject", comment="Not useful.")
    for caller in [agent, other_agent, reviewer]:
        again = caller.note("The user said hello.", **extra)
        assert (again["status"], again["reason"]) == ("rejected", "Not useful.")
    assert Chunk.objects.get().revision_count == 1


def test_approved_text_is_served_until_a_change_is_approved(agent, reviewer):
    note = reviewer.note("The port is 8140.")
    change = agent.patch(f"notes/{note['id']}/", {"text": "The port is 9000."})
    assert (change["text"], change["status"], change["review_status"]) == ("The port is 8140.", "approved", "pending")
    assert agent.found("port") == ["The port is 8140."]
    assert agent.note("The port is 9000.").items() >= {"status": "pending", "chunk": note["chunk"]}.items()
    reviewer.decide(change)
    assert agent.found("port") == ["The port is 9000."]
    assert Memory.objects.get().vector is not None


def test_a_rejected_change_leaves_the_approved_text_and_is_remembered(agent, reviewer):
    note = reviewer.note("The port is 8140.")
    path, change = f"notes/{note['id']}/", {"text": "The port is 1."}
    reviewer.decide(agent.patch(path, change), "reject", comment="No.")
    assert agent.found("port") == ["The port is 8140."]
    for again in [agent.patch(path, change), agent.post("notes/", change)]:
        assert (again["status"], again["reason"], again["revision"]) == ("rejected", "No.", 2)


def test_an_agent_cannot_pin_approved_memory_without_review(agent, reviewer):
    reviewer.note("Plain.")
    answer = agent.note("Plain.", pinned=True)
    assert (answer["pinned"], answer["review_status"]) == (False, "pending")


def test_resending_a_note_leaves_the_reviewers_wording(agent, reviewer):
    reviewer.decide(agent.note("use tabs lol"), edits={"text": "Indent with tabs."})
    assert agent.note("use tabs lol").items() >= {"status": "approved", "text": "Indent with tabs."}.items()
    assert reviewer.note("use tabs lol")["text"] == "use tabs lol"


def test_revoked_memory_stays_out_when_proposed_again(agent, reviewer):
    note = reviewer.note("Old advice.")
    assert reviewer.post(f"notes/{note['id']}/revoke/", {"comment": "Stale."})["status"] == "revoked"
    assert agent.note("Old advice.").items() >= {"status": "revoked", "reason": "Stale."}.items()
    assert agent.found("advice") == []


def test_an_optional_policy_serves_proposals_marked_unreviewed_and_still_queues_them(agent, owner):
    note = agent.note("Cache for five minutes.")
    assert agent.found("cache") == []
    owner.patch("", {"review_policy": "optional"})
    assert [hit["reviewed"] for hit in agent.get("search/", q="cache")["results"]] == [False]
    assert agent.context().startswith("## Unreviewed memory")
    assert owner.post("chunks/next/")["id"] == note["chunk"]
    owner.patch("", {"review_policy": "required"})
    assert agent.found("cache") == []


def test_lists_filter_and_page(agent, reviewer):
    reviewer.post("notes/", [{"text": f"Note {number}."} for number in range(51)])
    agent.note("Waiting.", category="solution")
    assert len(agent.list("notes/", status="approved")) == 51
    assert [note["text"] for note in agent.list("notes/", category="solution", pinned="false")] == ["Waiting."]


def test_one_agents_change_does_not_push_out_anothers(agent, other_agent, reviewer):
    path = f"notes/{reviewer.note('Old.')['id']}/"
    change = agent.patch(path, {"text": "New."})
    other_agent.patch(path, {"pinned": True}, expect=409)
    assert reviewer.decide(change)["content"]["text"] == "New."


def test_an_agent_can_take_its_change_back(agent, reviewer):
    note = reviewer.note("Right.")
    for text in ["Wrong.", "Right."]:
        agent.patch(f"notes/{note['id']}/", {"text": text})
    assert reviewer.get(f"chunks/{note['chunk']}/")["content"]["text"] == "Right."


def test_revoking_sticks_whatever_else_is_proposed(agent, other_agent, owner):
    owner.patch("", {"review_policy": "optional"})
    first, second = agent.note("First advice."), owner.note("Second advice.")
    other_agent.patch(f"notes/{second['id']}/", {"text": "Changed."})
    for note in [first, second]:
        owner.post(f"notes/{note['id']}/revoke/", {"comment": "Stale."})
    again = [agent.patch(f"notes/{first['id']}/", {"category": "solution"}), agent.note("Second advice.")]
    assert [(answer["status"], answer["reason"]) for answer in again] == [("revoked", "Stale.")] * 2
    assert agent.found("advice") == []


def test_a_reviewers_wording_outlasts_later_changes(agent, other_agent, reviewer):
    note = agent.note("use tabs lol")
    reviewer.decide(note, edits={"text": "Indent with tabs."})
    reviewer.decide(other_agent.patch(f"notes/{note['id']}/", {"pinned": True}))
    assert agent.note("use tabs lol")["id"] == note["id"]
