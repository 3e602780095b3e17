import pytest

from reviews.models import Chunk

EVERYTHING = {
    "key": "mean",
    "file_path": "report.Rmd",
    "label": "mean-mpg",
    "prompt": " Give the mean.\r\n",
    "response": "```r\nmean(x)\n```\n",
    "final_code": "  mean(x)\n",
    "agent": "analyst",
    "uncertainty": "high",
    "session_id": "knit-1",
    "review_mode": "none",
    "runtime_mode": "live",
    "artifact": {"transcript": [{"role": "user", "content": "é"}], "retries": [], "cost": 0.00001234},
    "execution_status": "error",
    "output": "## [1] NA",
    "error": "object 'x' not found",
}


def test_every_field_is_kept_exactly_and_no_mode_skips_review(agent):
    created = agent.post("chunks/", EVERYTHING, expect=201)
    fetched = agent.get(f"chunks/{created['id']}/")
    assert fetched | {"redacted": []} == created
    assert fetched.items() >= (EVERYTHING | {"status": "pending", "revision": 1, "reviewed_at": None}).items()


def test_identical_content_stays_approved(agent, reviewer):
    reviewer.decide(agent.submit())
    again = agent.submit()
    assert (again["status"], again["revision"]) == ("approved", 1)
    assert agent.actions(again) == ["chunk.submitted", "chunk.approved"]


@pytest.mark.parametrize("field", ["prompt", "response", "final_code"])
def test_one_changed_character_reopens_the_review(agent, reviewer, field):
    reviewer.decide(agent.post("chunks/", EVERYTHING))
    content = {name: EVERYTHING[name] for name in ["key", "file_path", "prompt", "response"]}
    changed = agent.post("chunks/", content | {field: EVERYTHING[field] + " "}, expect=200)
    assert (changed["status"], changed["revision"], changed["approved_revision"]) == ("pending", 2, 1)
    assert changed["final_code"] != EVERYTHING["final_code"]
    assert [changed[name] for name in ["execution_status", "output", "error", "reviewed_at"]] == ["", "", "", None]
    assert agent.actions(changed)[-1] == "chunk.revised"


def test_resending_the_original_leaves_an_edit_approved(agent, reviewer):
    reviewer.decide(agent.submit(artifact={"model": "m"}), final_code="mean(x, na.rm = TRUE)")
    again = agent.submit(execution_status="completed")
    assert (again["status"], again["revision"], again["final_code"]) == ("approved", 2, "mean(x, na.rm = TRUE)")
    assert (again["artifact"], again["execution_status"]) == ({"model": "m"}, "")


def test_an_execution_status_alone_keeps_everything_else(agent, reviewer):
    before = reviewer.decide(agent.post("chunks/", EVERYTHING))
    after = agent.patch(f"chunks/{before['id']}/", {"execution_status": "completed"})
    assert after == before | {"execution_status": "completed", "updated_at": after["updated_at"]}
    assert agent.actions(after)[-1] == "chunk.executed"


def test_an_artifact_can_be_stored_later(agent):
    chunk = agent.submit()
    agent.patch(f"chunks/{chunk['id']}/", {"artifact": [1, None], "session_id": "s"})
    assert agent.get(f"chunks/{chunk['id']}/").items() >= {"artifact": [1, None], "session_id": "s"}.items()
    assert "artifact" not in agent.list("chunks/")[0]


def test_the_same_key_in_another_file_is_another_chunk(agent):
    first, second = agent.submit(file_path="a.Rmd"), agent.submit(file_path="b.Rmd")
    assert first["id"] != second["id"]
    assert [chunk["id"] for chunk in agent.list("chunks/", file_path="b.Rmd")] == [second["id"]]


def test_a_prompt_alone_is_a_draft_that_any_agent_may_answer(agent, other_agent, reviewer):
    draft = agent.post("chunks/", {"key": "k", "prompt": "Plot it."})
    assert [chunk["prompt"] for chunk in other_agent.list("chunks/", status="draft")] == ["Plot it."]
    reviewer.decide(draft, expect=409)
    answered = other_agent.patch(f"chunks/{draft['id']}/", {"response": "plot(x)"})
    assert (answered["status"], answered["prompt"], answered["agent"]) == ("pending", "Plot it.", "scout")


def test_a_submitter_cannot_set_the_status(agent):
    problem = agent.post("chunks/", EVERYTHING | {"status": "approved"}, expect=400)
    assert problem["errors"] == [{"field": "status", "detail": "Only a reviewer's decision sets this."}]
    assert not Chunk.objects.exists()


def test_a_memorys_chunk_cannot_be_addressed(agent):
    note = agent.note("Use port 8140.")
    agent.patch(f"chunks/{note['chunk']}/", {"response": "Use port 1."}, expect=400)
    agent.post("chunks/", {"key": "", "response": "Use port 1."}, expect=400)
    assert agent.get(f"notes/{note['id']}/")["text"] == "Use port 8140."


def test_a_batch_answers_in_order_and_may_repeat_a_key(agent):
    items = [{"key": key, "prompt": "p", "response": text} for key, text in ["a1", "b1", "a2"]]
    answers = agent.post("chunks/", items, expect=201)
    assert [answer["key"] for answer in answers] == ["a", "b", "a"]
    assert [(row["key"], row["revision"], row["response"]) for row in agent.list("chunks/")] == [
        ("a", 2, "2"),
        ("b", 1, "1"),
    ]


def test_a_batch_is_saved_whole_or_not_at_all(agent):
    agent.post("chunks/", [{"key": "a", "response": "r"}, {"key": "b"}], expect=400)
    assert not Chunk.objects.exists()


def test_a_batch_takes_no_more_queries_than_one_chunk(agent, django_assert_max_num_queries):
    with django_assert_max_num_queries(12):
        agent.post("chunks/", [EVERYTHING | {"key": str(number)} for number in range(30)])


def test_filters_narrow_the_list(agent, reviewer):
    agent.submit("a", response="Été chaud", uncertainty="High")
    reviewer.decide(agent.submit("b", agent="other"))
    agent.note("A note.")

    def keys(**filters):
        return [chunk["key"] for chunk in reviewer.list("chunks/", **filters)]

    assert keys(status="pending", kind="output") == keys(uncertainty="high") == keys(q="ETE") == ["a"]
    assert keys(agent="other") == keys(status="approved") == ["b"]
    assert keys(q="%") == []
    assert keys(order="newest", limit=1) == ["", "b", "a"]
