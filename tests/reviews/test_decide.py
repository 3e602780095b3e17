from datetime import timedelta

import pytest
from django.utils import timezone

from reviews.models import Chunk, Decision


@pytest.mark.parametrize(
    ("decision", "status"), [("approve", "approved"), ("reject", "rejected"), ("request_changes", "changes_requested")]
)
def test_the_submitter_learns_the_decision_and_its_reason(agent, reviewer, decision, status):
    chunk = reviewer.decide(agent.submit(), decision, comment="Because.", expect=201)
    seen = agent.get(f"chunks/{chunk['id']}/")
    assert (seen["status"], seen["comment"], seen["reviewed_by"]) == (status, "Because.", "rui")
    assert seen["reviewed_at"].endswith("Z")


def test_deciding_on_an_old_revision_conflicts_and_the_page_shows_the_change(agent, reviewer):
    first = agent.submit()
    agent.submit(response="median(x)")
    assert "Revision 2" in reviewer.decide(first, expect=409)["detail"]
    form = {"decision": "approve", "revision": 1, "comment": "Looks right"}
    page = reviewer.send(f"chunks/{first['id']}/decide/", form, expect=409)
    assert "<del>mean</del>" in page and "<ins>median</ins>" in page and "Looks right" in page
    assert not Decision.objects.exists()


@pytest.mark.parametrize("extra", [{}, {"comment": "Fine."}, {"final_code": "mean(x, 1)"}])
def test_the_same_decision_twice_is_one_decision_even_after_a_new_revision(agent, reviewer, extra):
    chunk = agent.submit()
    reviewer.decide(chunk, **extra)
    assert reviewer.decide(chunk, expect=200, **extra)["status"] == "approved"
    agent.submit(response="median(x)")
    assert reviewer.decide(chunk, expect=200, **extra)["status"] == "pending"
    assert Decision.objects.count() == agent.actions(chunk).count("chunk.approved") == 1


def test_a_misspelt_status_or_decision_is_refused_with_the_choices(agent, reviewer):
    assert "approved" in reviewer.client.get(reviewer.base + "chunks/?status=aproved").json()["detail"]
    assert "request_changes" in reviewer.decide(agent.submit(), "aprove", expect=400)["detail"]


def test_only_an_approval_can_edit(agent, reviewer):
    chunk = agent.submit()
    reviewer.decide(chunk, "reject", final_code="x", expect=400)
    reviewer.decide(chunk, edits={"prompt": "Another question."}, expect=400)
    reviewer.decide(chunk, edits={"response": ""}, expect=409)
    assert agent.actions(chunk) == ["chunk.submitted"]


def test_amending_and_undoing_agree_everywhere_and_history_keeps_all(agent, reviewer):
    note = agent.note("Deploys happen on Tuesdays.")

    def state():
        page = reviewer.page(f"memory/{note['id']}/")
        status = agent.get(f"notes/{note['id']}/")["status"]
        assert f'badge {status}"' in page
        return status, bool(agent.found("deploys")), "Tuesdays" in agent.context()

    reviewer.decide(note)
    assert state() == ("approved", True, True)
    reviewer.decide(note, "reject")
    assert state() == ("rejected", False, False)
    reviewer.post(f"chunks/{note['chunk']}/undo/")
    assert state() == ("approved", True, True)
    reviewer.post(f"chunks/{note['chunk']}/undo/")
    assert state() == ("pending", False, False)
    reviewer.post(f"chunks/{note['chunk']}/undo/", expect=409)
    assert agent.actions(note)[1:] == ["chunk.approved", "chunk.rejected", "chunk.undone", "chunk.undone"]


def test_undoing_an_edit_brings_back_the_submission(agent, reviewer):
    chunk = reviewer.decide(agent.submit(), final_code="edited")
    undone = reviewer.post(f"chunks/{chunk['id']}/undo/")
    assert (undone["status"], undone["revision"], undone["final_code"]) == ("pending", 1, "")
    assert agent.submit(response="again")["revision"] == 3


def test_an_undo_is_ones_own_and_safe_to_repeat(agent, reviewer, owner):
    chunk = reviewer.decide(agent.submit())
    reviewer.decide(chunk, "reject")
    owner.post(f"chunks/{chunk['id']}/undo/", expect=403)
    last = reviewer.list(f"chunks/{chunk['id']}/decisions/")[-1]["id"]
    for _ in range(2):
        assert reviewer.post(f"chunks/{chunk['id']}/undo/", {"decision": last})["status"] == "approved"


def test_history_names_writer_and_editor_after_both_accounts_are_gone(reviewer, owner, viewer):
    chunk = owner.decide(reviewer.submit(), final_code="mean(x, na.rm = TRUE)")
    reviewer.user.delete()
    owner.user.delete()
    events = viewer.list(f"chunks/{chunk['id']}/events/")
    assert [(event["actor"], event["action"]) for event in events] == [
        ("rui", "chunk.submitted"),
        ("olga", "chunk.edited"),
        ("olga", "chunk.approved"),
    ]
    assert "<strong>olga</strong> edited it" in viewer.page(f"chunks/{chunk['id']}/")


def test_a_claim_is_kept_by_its_holder_until_it_lapses(agent, reviewer, owner):
    first, second = agent.submit("a"), agent.submit("b")
    assert reviewer.post("chunks/next/")["id"] == reviewer.post("chunks/next/")["id"] == first["id"]
    assert owner.post("chunks/next/")["id"] == second["id"]
    owner.decide(second)
    owner.post("chunks/next/", expect=204)
    Chunk.objects.update(claimed_until=timezone.now() - timedelta(seconds=1))
    assert owner.post("chunks/next/")["id"] == first["id"]


def test_draining_the_queue_while_it_grows_shows_each_chunk_once(agent, reviewer):
    agent.post("chunks/", [{"key": str(number), "response": "r"} for number in range(60)])
    keys, waiting = [], 60
    while chunk := reviewer.post("chunks/next/"):
        keys.append(chunk["key"])
        reviewer.decide(chunk, "approve" if len(keys) % 2 else "reject")
        waiting -= 1
        if len(keys) % 10 == 0:
            agent.submit(f"late-{len(keys)}")
            waiting += 1
            assert f'data-count="pending">{waiting}<' in reviewer.page("queue/")
    assert len(keys) == len(set(keys)) == 66
