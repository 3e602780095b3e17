import logging

import pytest
from django.db import OperationalError, connection

from memory_site.lib import limits
from tests.site.test_stalls import copies_of


def test_the_request_log_holds_no_key_query_or_token(owner, client, caplog):
    link = owner.post("members/", {"username": "new", "role": "viewer"})["invitation"]
    with caplog.at_level(logging.INFO, "memory_site.lib.request_log"):
        owner.found("a private search")
        client.get(link)
    assert "GET /api/v1/projects/fleet/search/ 200" in caplog.text
    assert [text for text in (owner.key, "private", link.strip("/").rpartition("/")[2]) if text in caplog.text] == []


def test_a_key_over_its_rate_is_refused_and_others_are_not(agent, other_agent, monkeypatch):
    monkeypatch.setattr(limits, "MAX_REQUESTS_A_MINUTE", 2)
    answers = [agent.client.get(agent.base) for _ in range(5)]  # enough even if a minute ends meanwhile
    assert {(each.status_code, each.get("Retry-After")) for each in answers} == {(200, None), (429, "60")}
    assert other_agent.get("")["slug"] == "fleet"


def test_a_write_that_the_database_fails_is_a_503_and_leaves_nothing(agent):
    def fail_on_events(execute, sql, *arguments):
        if "reviews_event" in sql:
            raise OperationalError("database or disk is full")
        return execute(sql, *arguments)

    with connection.execute_wrapper(fail_on_events):
        assert "disk is full" in agent.post("notes/", {"text": "Lost."}, expect=503)["detail"]
    assert agent.list("chunks/") == []


@pytest.mark.skipif(connection.vendor != "sqlite", reason="PostgreSQL keeps old rows in its files")
def test_erased_text_is_in_neither_the_database_file_nor_its_log(server, agent, owner):
    proposer, person = (server.api("fleet", each.key) for each in (agent, owner))
    proposer.headers["Idempotency-Key"] = "saves the answer"
    note = proposer.post("notes/", {"text": "Ana lives at 12 Wisteria Lane."})
    person.post(f"chunks/{note['chunk']}/decisions/", {"decision": "approve", "revision": 1, "comment": "Wisteria?"})
    assert person.get("search/", q="wisteria")["results"] and copies_of(b"wisteria")
    person.ok("DELETE", f"notes/{note['id']}/")
    assert (person.get("search/", q="wisteria")["results"], copies_of(b"wisteria")) == ([], 0)
