import json

import pytest


def say(content, conversation="c", role="user", **fields):
    return {"conversation": conversation, "role": role, "content": content, **fields}


def test_the_last_two_of_one_second_come_oldest_first_with_exact_metadata(agent):
    moment, metadata = "2026-03-01T02:00:00Z", {"cost": 0.00001234, "n": 2**62}
    agent.post("messages/", [say(str(number), created_at=moment, metadata=metadata) for number in range(5)])
    last = agent.list("messages/", conversation="c", last=2)
    assert [(row["content"], row["metadata"], row["created_at"]) for row in last] == [
        (n, metadata, moment) for n in "34"
    ]


def test_json_comes_back_with_its_key_order_and_its_numbers(agent):
    value = {"zebra": 1e16, "a": [1.0, 10**20, 1e-7], "mm": {"b": "1", "a": None}}
    agent.post("messages/", say("Hello.", metadata=value, build_result=value))
    agent.post("workflow-nodes/", {"workflow": "w", "node": "n", "result": value})
    agent.post("state/", {"key": "k", "value": value})
    agent.post("sessions/", {"learner": "mira", "session_id": "s", "agent_calls": [value]})
    agent.post("concept-states/", {"learner": "mira", "concept": "c", "add_source": value})
    paths = [
        "messages/",
        "workflow-nodes/",
        "state/",
        "sessions/",
        "entries/",
        f"chunks/{agent.submit(artifact=value)['id']}/",
    ]
    assert [path for path in paths if json.dumps(value)[:-1] not in json.dumps(agent.get(path))] == []


def test_builds_can_be_searched(agent, viewer):
    agent.post(
        "builds/",
        [
            {"model": "Small", "tasks": 1, "passed": 1, "stack": "flask"},
            {"model": "large", "tasks": 1, "passed": 0, "failed": 1},
        ],
    )
    assert [
        [build["model"] for build in agent.list("builds/", q=q)] for q in ["FLASK small", "failed", "incomplete"]
    ] == [["Small"], ["large"], []]
    assert "large" not in viewer.page("history/builds/", q="passed")


def test_a_message_is_found_under_its_utc_day(agent):
    agent.post("messages/", say("Late.", created_at="2026-02-28T18:00:00-08:00"))
    assert len(agent.list("messages/", since="2026-03-01", until="2026-03-02")) == 1
    assert agent.list("messages/", conversation="other") == []


@pytest.mark.parametrize(("window", "count"), [(32_000, 3), (128_000, 10), (200_000, 20)])
def test_sixty_turns_are_kept_and_recent_ones_scale_with_the_window(agent, window, count):
    agent.post(
        "turns/", [{"conversation": "c", "user": f"u{number}", "assistant": f"a{number}"} for number in range(60)]
    )
    assert len(agent.list("messages/")) == agent.list("conversations/")[0]["message_count"] == 120
    turns = agent.list("turns/", conversation="c", context_window=window)
    assert [(turn["user"], turn["assistant"]) for turn in turns] == [(f"u{n}", f"a{n}") for n in range(60 - count, 60)]
    quoted = [line for line in agent.context(conversation="c", context_window=window).splitlines() if line[0] == ">"]
    assert quoted == [
        line for turn in turns for line in (f"> user: {turn['user']}", f"> assistant: {turn['assistant']}")
    ]


def test_history_is_given_only_when_asked_for_and_is_labelled(agent):
    agent.post("messages/", [say("The key is under the mat.", "old"), say("Hello.", "new")])
    assert (agent.found("key"), agent.context(query="key")) == ([], "")
    [hit] = agent.get("search/", q="where is the key", kind="message", conversation="old")["results"]
    assert (hit["kind"], hit["reviewed"], hit["conversation"]) == ("message", False, "old")
    headings = [line for line in agent.context(query="key", history=True).splitlines() if line.startswith("#")]
    assert headings == ["## History: related messages (not reviewed)", "## History: recent turns (not reviewed)"]
    assert agent.found("key", kind="message", conversation="missing") == []


def test_asked_for_turns_are_not_crowded_out_by_weak_matches(reviewer):
    reviewer.post("notes/", [{"text": f"Database rule number {number}."} for number in range(40)])
    reviewer.post("messages/", say("Just now."))
    assert "Just now." in reviewer.context(query="database", conversation="c", max_tokens=300)


def test_builds_that_did_not_pass_say_so(agent, viewer):
    build = agent.post(
        "builds/", {"model": "m", "tasks": 5, "passed": 0, "failed": 0, "stack": "flask", "duration": 7.4}
    )
    assert build["summary"] == "Build with m: 0/5 tasks (incomplete), stack: flask, took 7s"
    agent.post(
        "turns/", {"conversation": "c", "user": "Go", "build_result": {"status": "error", "errors": ["No disk"]}}
    )
    context = agent.context(conversation="c")
    assert "(incomplete)" in context and "Build: error; errors: No disk" in context
    assert "incomplete" in viewer.page("history/builds/")
    agent.post("builds/", {"model": "m", "tasks": 1, "passed": 1, "failed": 1}, expect=400)


def test_search_uses_the_speaker_the_date_and_the_question_before(agent):
    talk = [("Ana", "Bo, which instrument are you learning?"), ("Bo", "The cello, since the winter."), ("Ana", "Nice.")]
    messages = [say(text, speaker=name, created_at="2026-01-10T10:00Z") for name, text in talk]
    for name, month in [("Ana", 3), ("Bo", 3), ("Bo", 6)]:
        messages.append(
            say(f"I went hiking, trip {name[0]}{month}.", speaker=name, created_at=f"2026-0{month}-05T10:00Z")
        )
    agent.post("messages/", messages)
    assert agent.found("Which instrument is Bo learning?", kind="message")[0] == "The cello, since the winter."
    assert agent.found("Where did Ana go hiking?", kind="message")[0].endswith("A3.")
    assert agent.found("Bo's hike in June", kind="message")[0].endswith("B6.")
    assert agent.found("Bo's hike on 2026-03-05", kind="message")[0].endswith("B3.")


def test_the_transcript_opens_at_a_search_result(agent, viewer):
    rows = agent.post(
        "messages/", [say("The zebra escaped." if number == 40 else f"Line {number}.") for number in range(150)]
    )
    path = f"history/conversations/{agent.list('conversations/')[0]['id']}/"
    assert f"?at={rows[40]['id']}" in viewer.page("history/conversations/", q="zebra")
    assert "zebra" not in viewer.page(path) and "Line 149." in viewer.page(path)
    page = viewer.page(path, at=rows[40]["id"])
    assert all(text in page for text in ["zebra", "Line 39.", "Line 41.", "Earlier", "Later"])


def test_deleting_history_is_logged_and_leaves_search(agent, owner):
    first, _ = agent.post("messages/", [say("A zebra."), say("Another zebra.")])
    assert len(agent.found("zebra", kind="message")) == 2
    owner.delete(f"messages/{first['id']}/")
    [conversation] = agent.list("conversations/")
    assert (agent.found("zebra", kind="message"), conversation["message_count"]) == (["Another zebra."], 1)
    owner.delete(f"conversations/{conversation['id']}/")
    assert agent.found("zebra", kind="message") == []
    assert [event["data"]["kind"] for event in owner.list("events/", action="history")] == ["messages", "conversations"]


def test_state_belongs_to_the_keys_holder(agent, other_agent, owner):
    agent.post("state/", {"key": "cli", "value": {"first_run": True}}, expect=201)
    row = agent.post("state/", {"key": "cli", "value": None}, expect=200)
    owner.post("state/", {"key": "cli", "value": "mine"})
    assert [each["value"] for each in agent.list("state/", key="cli")] == [None]
    assert other_agent.list("state/") == []
    assert "mine" in owner.page("keys/")
    agent.delete(f"state/{row['id']}/")
    assert agent.list("state/") == []


def test_a_request_outlasts_the_tool_output_that_follows_it(agent):
    agent.post("messages/", [say("Please migrate. " * 40), *[say("Output. " * 14, role="tool")] * 60])
    assert "Please migrate." in agent.context(conversation="c", max_tokens=150)
