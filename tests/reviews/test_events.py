import pytest


def test_a_custom_event_joins_the_history(agent, viewer):
    chunk = agent.submit()
    event = agent.post(f"chunks/{chunk['id']}/events/", {"action": "action:run", "payload": [1]}, expect=201)
    assert viewer.list(f"chunks/{chunk['id']}/events/")[-1] | {"redacted": []} == event
    assert (event["action"], event["actor"], event["payload"]) == ("custom.action:run", "forge", [1])
    assert "noted “action:run”" in viewer.page(f"chunks/{chunk['id']}/")


@pytest.mark.parametrize("name", ["chunk.approved", "status:approved", "Approve", "rejected", "аpproved"])
def test_a_custom_event_cannot_pass_for_a_decision(agent, name):
    chunk = agent.submit()
    agent.post(f"chunks/{chunk['id']}/events/", {"action": name}, expect=400)
    assert agent.actions(chunk) == ["chunk.submitted"]


def test_an_event_for_an_unknown_chunk_is_not_found(agent):
    agent.post("chunks/999999/events/", {"action": "ran"}, expect=404)


def test_saveback_is_recorded_for_all_chunks_or_none(agent):
    chunks = [agent.submit("a"), agent.submit("b")]
    ids = [chunk["id"] for chunk in chunks]
    agent.post("savebacks/", {"chunks": [*ids, 999999], "source_path": "a.Rmd"}, expect=404)
    events = agent.post("savebacks/", {"chunks": ids * 2, "source_path": "a.Rmd", "status": "rendered"})
    assert [event["payload"] for event in events] == [{"source_path": "a.Rmd", "rerendered": False}] * 2
    assert [agent.actions(chunk) for chunk in chunks] == [["chunk.submitted", "saveback.rendered"]] * 2


def test_the_log_can_be_filtered_in_the_api_and_on_its_page(agent, reviewer):
    reviewer.decide(agent.submit(), "reject", comment="Wrong column.")
    assert [event["action"] for event in reviewer.list("events/", actor="forge")] == ["chunk.submitted"]
    assert len(reviewer.list("events/", action="chunk", since="2020-01-01")) == 2
    assert reviewer.list("events/", until="2020-01-01") == []
    page = reviewer.page("audit/", action="chunk.rejected", actor="")
    assert "Wrong column." in page and "submitted revision" not in page
