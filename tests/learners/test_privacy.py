import json

import pytest
from django.apps import apps

from tests.cast import Caller
from tests.learners.test_attempts import answers, at, predicted
from tests.site.routes import RECORDS


def fill(caller, learner):
    for path, (new, *_) in RECORDS.items():
        if new:
            caller.post(f"{path}/", new | {"learner": learner})
    caller.post("learners/", {"learner": learner, "name": learner.title(), "groups": [f"class of {learner}"]})
    caller.post("episodes/", {"learner": learner, "type": "emotional", "content": f"{learner} was upset."})
    caller.post("concept-states/", {"learner": learner, "concept": f"{learner}'s own topic"})
    caller.post(
        "messages/", {"conversation": "lesson", "learner": learner, "role": "user", "content": f"I am {learner}."}
    )
    return caller.list("learners/", learner=learner)[0]["id"]


@pytest.fixture
def mira(agent):
    fill(agent, "teo")
    return fill(agent, "mira")


def test_the_export_has_everything_of_one_learner(mira, agent, command):
    agent.post("episodes/", [{"learner": "mira", "type": "insight", "content": str(n)} for n in range(118)])
    agent.post("threads/", {"learner": "mira", "topic": "t", "question": "Done?", "status": "resolved"})
    export = agent.get(f"learners/{mira}/export/")
    assert (len(export["episodes"]), export["threads"][-1]["status"]) == (120, "resolved")
    assert [name for name, part in export.items() if not part] == []
    assert "teo" not in json.dumps(export) and "I am mira." in json.dumps(export)
    assert json.loads(command("export_learner", "fleet", "mira")) == export


def test_erasure_leaves_nothing_of_theirs_and_everything_of_others(mira, agent, owner):
    limited = Caller(owner.project, owner.post("keys/", {"agent": "tutor", "learner": "mira"})["key"])
    assert agent.found("I am", kind="message", learner="mira") == ["I am mira."]
    teo = f"learners/{agent.list('learners/', learner='teo')[0]['id']}/export/"
    before = agent.get(teo)
    owner.delete(f"learners/{mira}/")
    assert "mira" not in str([list(model.objects.values()) for model in apps.get_models()]).lower()
    assert agent.found("I am", kind="message", learner="mira") == []
    limited.get("episodes/", expect=401)
    after = agent.get(teo)
    assert [name for name in before if before[name] != after[name] and name not in ("model", "concept_states")] == []


def test_after_erasure_the_model_is_as_if_they_had_never_been(agent, outsider, command):
    agent.post("attempts/", answers("0000000", item="q"))
    for caller in (agent, outsider):
        caller.post("attempts/", answers("101", "teo", item="q"))
    asked = {"learner": "teo", "item": "q", "at": at(hours=1)}
    assert predicted(agent, **asked) != pytest.approx(predicted(outsider, **asked))
    command("erase_learner", "fleet", "mira", "--confirm", "mira")
    assert predicted(agent, **asked) == pytest.approx(predicted(outsider, **asked))


def test_a_limited_key_works_for_its_own_learner(mira, owner):
    tutor = Caller(owner.project, owner.post("keys/", {"agent": "tutor", "learner": "mira"})["key"])
    tutor.post("messages/", {"conversation": "lesson", "role": "assistant", "content": "Hello."})
    assert [row["content"] for row in tutor.list("messages/")] == ["I am mira.", "Hello."]
    assert "mira was upset." in tutor.post("learner-context/", {"learner": "mira"})["text"]
    tutor.post("messages/", {"conversation": "lesson", "learner": "teo", "role": "user", "content": "x"}, expect=403)
    tutor.post("learners/", {"learner": "mira", "groups": []}, expect=403)


def test_learners_conversations_stay_out_of_everyone_elses_context(mira, agent):
    assert (agent.found("I am", kind="message"), agent.context(query="I am", history=True)) == ([], "")
    assert "Say whose" in agent.post("context/", {"conversation": "lesson"}, expect=400)["detail"]
    text = agent.context(query="I am", conversation="lesson", learner="teo", history=True)
    assert "I am teo." in text and "mira" not in text


def say(caller, content, *, expect=None, **whose):
    return caller.post("messages/", {"conversation": "chat", "role": "user", "content": content} | whose, expect=expect)


@pytest.fixture
def miras_key(owner):
    return Caller(owner.project, owner.post("keys/", {"agent": "forge", "learner": "mira"})["key"])


def test_naming_a_learner_does_not_hand_them_a_conversation(agent, miras_key):
    say(agent, "Before.")
    say(agent, "Named.", learner="mira")
    say(agent, "In doubt.", expect=400)
    say(agent, "After.", learner="")
    assert [row["content"] for row in miras_key.list("messages/")] == ["Named."]
    assert [row["content"] for row in agent.list("messages/", conversation="chat", learner="")] == ["Before.", "After."]


def test_a_learner_who_posts_first_captures_nothing_and_reaches_no_ones_context(agent, miras_key):
    say(miras_key, "Mine.")
    assert agent.context(conversation="chat") == ""
    assert say(agent, "Theirs.")["learner"] == ""
    assert [row["content"] for row in miras_key.list("messages/", conversation="chat")] == ["Mine."]


def test_a_tutor_who_stops_naming_the_learner_is_asked_whose_it_is(agent, other_agent):
    say(agent, "Private.", learner="mira")
    assert "Say whose" in say(agent, "Private too.", expect=400)["detail"]
    assert say(other_agent, "Another matter.")["learner"] == ""
    say(agent, "Private.", learner="mira", conversation="lesson")
    assert say(agent, "For everyone.", learner="", conversation="lesson")["learner"] == ""


@pytest.mark.parametrize("starter", ["the tutor", "the learner", "another tutor"])
def test_a_tutor_is_still_asked_once_another_agent_uses_the_name(agent, other_agent, miras_key, reviewer, starter):
    say({"the tutor": agent, "the learner": miras_key, "another tutor": reviewer}[starter], "First.", learner="mira")
    say(agent, "Private.", learner="mira")
    assert "Private." in agent.context(conversation="chat")
    assert other_agent.context(conversation="chat") == ""
    say(other_agent, "Another matter.")
    assert "Say whose" in say(agent, "Private too.", expect=400)["detail"]
    agent.post("turns/", {"conversation": "chat", "user": "Private too."}, expect=400)
    assert other_agent.found("private", kind="message", conversation="chat") in ([], ["Another matter."])

    for path, query in [("messages/", {}), ("turns/", {}), ("search/", {"q": "another matter", "kind": "message"})]:
        assert "Say whose" in agent.get(path, conversation="chat", expect=400, **query)["detail"]
        assert "Another matter." in json.dumps(agent.get(path, conversation="chat", learner="", **query))
    agent.post("context/", {"conversation": "chat"}, expect=400)
    assert "Another matter." in agent.context(conversation="chat", learner="")


def test_a_batch_that_names_the_learner_only_in_part_is_refused(agent):
    message = {"conversation": "chat", "role": "user", "content": "Private."}
    agent.post("messages/", [message, message | {"learner": "mira"}, message], expect=400)
    assert agent.list("messages/") == []


def test_a_member_limited_to_groups_sees_only_those_learners(mira, owner, reviewer):
    owner.post("members/", {"username": "rui", "role": "reviewer", "groups": ["class of teo"]})
    paths = ["learners/", "messages/", "conversations/", *(f"{path}/" for path in RECORDS)]
    seen = json.dumps([reviewer.list(path) for path in paths]) + reviewer.page("learners/")
    seen += reviewer.page("history/conversations/", q="I am", learner="mira").replace("learner mira", "")
    assert "teo" in seen and "I am mira" not in seen and '"mira"' not in seen.replace('value="mira"', "")
    for path in ["", "export/", "context/", "records/episodes/"]:
        reviewer.page(f"learners/{mira}/{path}", expect=404)
    assert reviewer.post("learner-context/", {"learner": "mira"})["text"] == ""
    reviewer.post("episodes/", {"learner": "mira", "type": "insight", "content": "x"}, expect=403)
    reviewer.post("learners/", {"learner": "teo", "groups": ["class of mira"]}, expect=403)
    reviewer.post(f"concepts/{owner.list('concepts/')[0]['id']}/merge/", {"into": "share"}, expect=403)
    assert reviewer.post("learners/", {"learner": "new"})["groups"] == ["class of teo"]
