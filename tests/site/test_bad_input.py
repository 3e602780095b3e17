import json

import pytest
from django.db import connection

from memory_site.lib import limits
from reviews.models import Chunk
from tests.servers import Http


@pytest.mark.parametrize(
    ("path", "body", "cause"),
    [
        ("notes/", b'{"text": 5}', "text: Expected a string"),
        ("notes/", b'{"text": "a", "pinned": "yes"}', "pinned: Expected true or false"),
        ("notes/", b'{"text": "a", "category": ["pattern"]}', "category: "),
        ("notes/", b'{"text": "a", "expires_at": "soon"}', "expires_at: "),
        ("notes/", b'{"text": "a", "expires_at": "0001-01-01T00:00:00+05:00"}', "expires_at: "),
        ("notes/", b'{"text": "a", "supersedes": 99999999999999999999}', "supersedes: "),
        ("notes/", b'{"text": "a", "colour": 1}', "colour: Unknown field"),
        ("notes/", b'{"text": null}', "text: This field is required"),
        ("notes/", b'{"text": " \\n"}', "text: This field may not be blank"),
        ("notes/", b'{"text": "a\\u0000"}', "text: Contains a NUL"),
        ("notes/", b'{"text": "\\ud800"}', "text: Contains a lone surrogate"),
        ("notes/", b'{"text": "\xff"}', "not valid JSON"),
        ("notes/", b'{"text": "a"', "not valid JSON"),
        ("notes/", b"null", "Expected a JSON object"),
        ("notes/", b'"text"', "Expected a JSON object"),
        ("notes/", b'[{"text": "a"}, {"text": 1}]', "1.text: Expected a string"),
        ("notes/", b'[{"text": "a"}, null]', "1: "),
        ("notes/", json.dumps([{"text": "a"}] * 1001).encode(), "up to 1,000"),
        ("notes/", json.dumps({"text": "a" * 20_001}).encode(), "20000 characters"),
        ("snippets/", b'{"code": "a", "tags": "x"}', "tags: Expected a list"),
        ("snippets/", b'{"code": "a", "tags": [1]}', "tags.0: Expected a string"),
        ("chunks/", b'{"key": "k", "response": "r", "artifact": {"a": [NaN]}}', "artifact.a.0: NaN"),
        ("chunks/", b'{"key": "k", "response": "r", "artifact": 1e999}', "artifact: NaN and infinity"),
        ("chunks/", b'{"key": "k", "response": "r", "artifact": {"\\u0000": 1}}', "artifact: Contains a NUL"),
        ("chunks/", b'{"key": "k", "artifact": ' + b"[" * 70 + b"]" * 70 + b"}", "64 levels"),
        ("chunks/", b"[" * 100_000, "64 levels"),
        ("context/", b'{"max_tokens": true}', "max_tokens: Expected a whole number"),
        ("context/", b'{"max_tokens": -1}', "max_tokens: "),
    ],
    ids=lambda value: repr(value)[:50],
)
def test_a_bad_body_is_refused_by_cause_and_nothing_is_written(agent, path, body, cause):
    assert cause in agent.post(path, body, expect=400)["detail"]
    assert not Chunk.objects.exists()


@pytest.mark.parametrize(
    ("address", "cause"),
    [
        ("chunks/?staus=pending", "staus: Unknown field"),
        ("chunks/?limit=0", "limit: "),
        ("chunks/?limit=1&limit=2", "limit: Give this once"),
        ("chunks/?cursor=abc", "cursor: "),
        ("chunks/?agent=%00", "NUL"),
        ("search/", "q: This field is required"),
        ("search/?q=a&kind=poem", "not one of"),
    ],
)
def test_a_bad_query_is_refused_by_cause(agent, address, cause):
    response = agent.client.get(agent.base + address)
    assert (response.status_code, response["Content-Type"]) == (400, "application/problem+json")
    assert cause in response.json()["detail"]


def test_other_mistakes_are_problem_details_too(agent):
    assert agent.client.post(agent.base + "notes/", {"text": "a"}).json()["status"] == 415
    assert agent.client.put(agent.base + "notes/").json()["status"] == 405
    assert agent.get("nothing/", expect=404)["title"] == "Not Found"
    assert agent.get(f"notes/{10**30}/", expect=404)["status"] == 404


def test_a_byte_order_mark_is_fine(agent):
    assert agent.post("notes/", b'\xef\xbb\xbf{\r\n"text": "a"\r\n}')["text"] == "a"


def test_an_oversized_body_is_refused_before_it_is_read(server, agent):
    connection = Http(server.port).connection
    headers = {"Authorization": f"Bearer {agent.key}", "Content-Length": str(limits.MAX_BODY_BYTES + 1)}
    connection.request("POST", agent.base + "notes/", b"{", headers)
    response = connection.getresponse()
    assert (response.status, json.load(response)["detail"]) == (413, limits.BODY_TOO_LARGE)


def ending_in_a_credential(length):
    return " postgres://app:pw1@db/app".rjust(length, "x")


@pytest.mark.parametrize(
    ("path", "body", "field", "text"),
    [
        ("chunks/", {"key": "k", "prompt": "p"}, "label", ending_in_a_credential(200)),
        ("chunks/", {"key": "k", "response": "r"}, "execution_status", ending_in_a_credential(40)),
        ("snippets/", {"code": "1"}, "language", ending_in_a_credential(40)),
        ("messages/", {"conversation": "c", "content": "x"}, "role", ending_in_a_credential(40)),
        ("messages/", {"conversation": "c", "content": "x", "role": "user"}, "speaker", ending_in_a_credential(200)),
        ("builds/", {"model": "m", "tasks": 1, "passed": 1}, "stack", ending_in_a_credential(200)),
        ("members/", {"role": "viewer"}, "username", "ﬃ" * 100),
    ],
    ids=lambda value: value[:16] if isinstance(value, str) else "",
)
def test_text_that_grows_past_its_column_is_refused_by_name(owner, path, body, field, text):
    before = owner.list(path)
    [error] = owner.post(path, body | {field: text}, expect=400)["errors"]
    assert error["field"] == field and "over the limit" in error["detail"]
    assert owner.list(path) == before


def test_a_change_that_grows_past_its_column_is_refused_too(owner, agent):
    agent.submit(label="Short.")
    body = {"key": "mean", "prompt": "Give the mean.", "response": "1", "label": ending_in_a_credential(200)}
    assert agent.post("chunks/", body, expect=400)["errors"][0]["field"] == "label"
    concept = {"learner": "mira", "concept": "c"}
    agent.post("concept-states/", concept)
    path = f"concepts/{owner.list('concepts/')[0]['id']}/"
    assert owner.patch(path, {"label": ending_in_a_credential(200)}, expect=400)["errors"][0]["field"] == "label"


@pytest.mark.skipif(connection.vendor != "sqlite", reason="only SQLite ever stored such a text")
def test_a_chunk_stored_with_too_long_a_label_can_still_be_decided(owner, agent):
    chunk = agent.submit()
    with connection.cursor() as cursor:
        cursor.execute("UPDATE reviews_chunk SET label = %s", ["x" * 220])
    assert owner.decide(chunk)["status"] == "approved"
