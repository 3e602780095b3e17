import pytest
from django.apps import apps

from memory_site.lib.redaction import credentials_in, redact

# Built from parts, so that no scanner takes this file for a leak.
TOKEN = "gh" + "p_" + "a1B2" * 9
BODY = "MIIEvQIBADANBgkqhkiG9w0BAQEFAASC"
BEGIN, END = (f"-----{word} RSA PRIVATE" + " KEY-----" for word in ["BEGIN", "END"])


@pytest.mark.parametrize(
    ("kind", "before", "secret", "after"),
    [
        ("github_token", "token=", TOKEN, " failed"),
        ("github_token", "'token:\\n", TOKEN, "'"),
        ("github_token", "Bearer%20", TOKEN, ""),
        ("url_password", "postgres://app:", "%40Xy7/kQ2", "@db/app"),
        ("authorization", "Authorization:      Basic ", "dXNlcjpwYXNz", ""),
        ("private_key", "web | ", f"{BEGIN}\nweb | {BODY}\nweb | {END}", ""),
        ("aws_access_key", "'", "AK" + "IA" + "ABCD2345" * 2, "'"),
        ("aws_secret_key", "AWS_SECRET_ACCESS_KEY=", "wJalr/K7MD" * 4, "\n"),
        ("openai_key", "Incorrect API key provided: ", "sk-" + "proj-" + "Ab_1" * 12, "."),
        ("anthropic_key", "", "sk-" + "ant-api03-" + "x-Y9" * 12, ""),
        ("slack_token", "", "xo" + "xb-1234567890-abcdefABCDEF", ""),
        ("google_key", "?key=", "AI" + "za" + "Sy-9_" * 7, "&q=1"),
        ("stripe_key", "", "sk_" + "live_" + "a1B2" * 6, ""),
        ("jwt", "Bearer ", "eyJhbGciOiJIUzI1NiJ9" + ".eyJzdWIiOiIxIn0." + "c2lnbmF0dXJl", ""),
        ("url_password", "postgres://app:", "p@ss:w0rd", "@db.example:5432/app"),
        ("authorization", "{'Authorization': 'Bearer ", "d41d8cd98f00b204e9800998ecf8427e", "'}"),
        ("private_key", "key = '", f"{BEGIN}\\n{BODY}\\nAb==\\n{END}", "'"),
        ("private_key", "", f"{BEGIN}\n{BODY}\n{BODY}", "\n... cut short"),
    ],
)
def test_a_known_credential_is_replaced_and_nothing_around_it(kind, before, secret, after):
    found = set()
    redacted = redact(before + secret + after, found)
    assert (redacted, found) == (f"{before}[REDACTED:{kind}]{after}", {kind})
    assert credentials_in(redacted) == []


@pytest.mark.parametrize(
    "text",
    [
        "commit 3f786850e387550fdab836ed7e6dc881de23001b, id 123e4567-e89b-12d3-a456-426614174000",
        "sha256:e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855",
        "pip install sk-learn-extras-for-something-very-long; task-0123456789abcdef0123456789abcdef",
        "postgres://app:${PASSWORD}@db/app and http://localhost:8000/a@b and git@host:a/b",
        "Authorization: Bearer $MEMORY_SITE_KEY, Authorization: Bearer YOUR_ACCESS_TOKEN_HERE",
        f"if line == '{BEGIN}': read_key_from_the_following_lines()",
        "docker://node:20@sha256:abcdef0123 http://localhost:3000?email=a@b.example postgres://USER:PASSWORD@HOST",
        "The authorization token expiration/refresh logic. Authorization: Bearer your-access-token-here",
        "hf_hub_download(repo), npm_config_registry",
    ],
)
def test_hashes_ids_and_placeholders_are_untouched(text):
    assert redact(text, set()) == text


def test_a_name_in_json_marks_its_value_and_no_key_is_lost():
    value = {"Authorization": "Bearer 9f8a7b6c5d4e3f2a", TOKEN: 1, TOKEN + "x": 2}
    assert list(redact(value, set()).values()) == ["Bearer [REDACTED:authorization]", 1, 2]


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
