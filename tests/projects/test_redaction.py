from django.apps import apps

# Built from parts, so that no scanner takes this file for a leak.
TOKEN = "gh" + "p_" + "a1B2" * 9


def test_no_write_path_stores_a_credential_and_each_answer_says_so(agent, owner):
    leak = f"Bad credentials {TOKEN}"
    chunk = agent.submit(prompt=leak, label=leak, error=leak, artifact={leak: [leak]})
    note = agent.note(leak)
    fix = owner.post("fixes/", {"error": leak, "original_code": leak, "fixed_code": leak})
    answers = [
        chunk,
        note,
        fix,
        agent.patch(f"chunks/{chunk['id']}/", {"output": leak}),
        agent.post(f"chunks/{chunk['id']}/events/", {"action": "ran", "payload": leak}),
        owner.decide(chunk, comment=leak, final_code=leak),
        owner.decide(note, edits={"text": leak + "!"}),
        agent.patch(f"notes/{note['id']}/", {"text": leak + "?"}),
        owner.post(f"notes/{note['id']}/revoke/", {"comment": leak}),
        agent.post(f"fixes/{fix['id']}/reports/", {"worked": False, "comment": leak}),
        agent.post("snippets/", {"code": leak, "tags": [leak]}),
        agent.post("messages/", {"conversation": "c", "role": "user", "content": leak, "metadata": leak}),
        agent.post("turns/", {"conversation": "c", "user": leak, "build_result": [leak]}),
        agent.post("builds/", {"model": "m", "tasks": 0, "passed": 0, "stack": leak}),
        agent.post("workflow-nodes/", {"workflow": "w", "node": "n", "code": leak, "result": leak}),
        agent.post("state/", {"key": "k", "value": leak}),
    ]
    agent.post("savebacks/", {"chunks": [chunk["id"]], "source_path": "a", "message": leak})
    owner.send("memory/new/note/", {"text": f"Typed {TOKEN}", "category": "pattern"})
    assert [answer["redacted"] for answer in answers] == [["github_token"]] * len(answers)
    assert TOKEN.lower() not in str([list(model.objects.values()) for model in apps.get_models()]).lower()
    assert agent.post("fixes/match/", {"error": leak})["match"]["confidence"] == 1


def test_a_name_with_a_credential_is_refused(agent):
    assert "conversation" in agent.post("turns/", {"conversation": TOKEN, "user": "Hi"}, expect=400)["detail"]


def test_redaction_can_be_turned_off(owner):
    owner.patch("", {"redact": False})
    assert owner.note(TOKEN).items() >= {"text": TOKEN, "redacted": []}.items()


def test_a_note_that_was_rejected_before_a_rule_covered_it_stays_rejected(agent, owner):
    text = "Staging: x-api-key: Zk3Lq9Xv7Tn2Wp5Rb8Yc"
    owner.patch("", {"redact": False})
    owner.decide(note := agent.note(text), "reject")
    owner.patch("", {"redact": True})
    again = agent.note(text)
    assert (again["id"], again["status"]) == (note["id"], "rejected")
