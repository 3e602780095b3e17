import json
import threading
from concurrent.futures import ThreadPoolExecutor

import anyio
import httpx2
import pytest
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client

from memory_site.client import Memory
from memory_site.server import mcp as endpoint
from tests.servers import COMMAND


def talk(target, conversation):
    """In a thread of its own, as Playwright may have a loop running in this one."""

    async def main():
        async with Client(target()) as client:

            async def call(name, **arguments):
                result = await client.call_tool(name, arguments)
                return (
                    result.content[0].text if result.is_error else result.structured_content or result.content[0].text
                )

            return await conversation(client, call)

    with ThreadPoolExecutor(1) as pool:
        return pool.submit(anyio.run, main).result()


def over_stdio(shell, **changes):
    return lambda: StdioServerParameters(command=COMMAND, args=["mcp"], env=shell.environment | changes)


@pytest.fixture(params=["stdio", "http"])
def with_key(request, shell, server):
    def target(key):
        if request.param == "stdio":
            return over_stdio(shell, MEMORY_SITE_KEY=key)
        headers = {"Authorization": f"Bearer {key}"}
        return lambda: streamable_http_client(f"{server.url}/mcp", http_client=httpx2.AsyncClient(headers=headers))

    return target


def test_every_tool_works_and_even_an_owners_key_only_proposes(with_key, owner, other_agent):
    owner.note("Run make test.")
    fix = owner.post("fixes/", {"error": "KeyError: 'a'", "original_code": "a", "fixed_code": "b"})
    other_agent.post("chunks/", {"key": "draft", "prompt": "Plot it."})
    hidden = other_agent.submit("theirs")

    async def conversation(client, call):
        tools = (await client.list_tools()).tools
        assert len(tools) == 11 and all(tool.description for tool in tools)
        assert (await call("recall", query="tests", kind="note"))["results"][0]["text"] == "Run make test."
        assert "> Run make test." in await call("context")
        assert (await call("remember", text="Use tabs."))["status"] == "pending"
        assert (await call("remember", text="Adds.", code="a + b"))["status"] == "pending"
        assert (await call("find_fix", error="KeyError: 'z'"))["match"]["fixed_code"] == "b"
        assert (await call("report_fix", id=fix["id"], worked=True))["worked"] == 1
        assert (await call("record_fix", error="Boom", original_code="a", fixed_code="b"))["status"] == "pending"
        [draft] = (await call("list_requests"))["draft"]
        chunk = await call("submit_for_review", key=draft["key"], prompt=draft["prompt"], response="plot(x)")
        owner.decide(chunk, "request_changes", comment="Label it.")
        assert (await call("check_review", id=chunk["id"]))["comment"] == "Label it."
        assert len((await call("list_requests"))["changes_requested"]) == 1
        assert "no access" in await call("check_review", id=hidden["id"])
        attempt = {"concept": "ratio", "correct": True}
        assert 0 < (await call("record_learner", learner="mira", kind="attempts", fields=attempt))["predicted"] < 1
        assert "ratio" in await call("read_learner", learner="mira")
        assert "text: This field may not be blank" in await call("remember", text=" ")

    talk(with_key(owner.key), conversation)


def test_a_viewers_key_gains_nothing_by_acting_as_an_agent(viewer):
    viewer.post("notes/", {"text": "No."}, headers={"Act-As": "agent"}, expect=403)


def test_two_clients_share_one_home_without_a_server(shell, reviewer):
    target = over_stdio(shell, MEMORY_SITE_URL="", MEMORY_SITE_KEY="")

    async def first(client, call):
        note = await call("remember", text="Use tabs.")
        async with Client(target()) as second:
            reviewer.decide(note | {"revision": 1})
            found = await second.call_tool("recall", {"query": "tabs"})
        assert found.structured_content == await call("recall", query="tabs")
        return found.structured_content["results"]

    assert len(talk(target, first)) == 1


def test_the_endpoint_needs_a_key_and_answers_to_real_host_names(server, agent, client, settings):
    assert client.post("/mcp").status_code == 401
    settings.ALLOWED_HOSTS = ["memory.example"]
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
    body = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": hello})
    headers = {"Host": "memory.example", "Accept": "application/json, text/event-stream"}
    answer = agent.client.post("/mcp", body, "application/json", headers=headers).json()
    assert answer["result"]["serverInfo"]["name"] == "memory-site"


def test_clients_that_listen_for_changes_hold_no_thread(server, agent):
    meta = {
        "io.modelcontextprotocol/protocolVersion": "2026-07-28",
        "io.modelcontextprotocol/clientCapabilities": {},
        "io.modelcontextprotocol/clientInfo": {"name": "test", "version": "1"},
    }
    params = {"notifications": {"toolsListChanged": True}, "_meta": meta}
    headers = {"Authorization": f"Bearer {agent.key}", "Accept": "application/json, text/event-stream"}
    headers |= {"MCP-Protocol-Version": "2026-07-28", "Mcp-Method": "subscriptions/listen"}

    def listen(number):
        body = {"jsonrpc": "2.0", "id": number, "method": "subscriptions/listen", "params": params}
        return httpx2.post(f"{server.url}/mcp", json=body, headers=headers, timeout=60).json()["error"]["code"]

    with ThreadPoolExecutor(20) as pool:
        assert set(pool.map(listen, range(20))) == {-32601}  # no such method


def test_a_call_that_is_not_answered_gives_its_thread_back(server, agent, monkeypatch):
    monkeypatch.setattr(endpoint, "MAX_CALL_SECONDS", 0.2)
    monkeypatch.setattr(Memory, "context", lambda *arguments, **options: stuck.wait())
    stuck, headers = threading.Event(), {"Accept": "application/json, text/event-stream"}
    call = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "context", "arguments": {}}}
    try:
        agent.post("/mcp", call, headers=headers, expect=504)
    finally:
        stuck.set()


@pytest.mark.parametrize(
    ("origin", "status"), [("https://evil.example", 403), ("null", 403), ("http://testserver", 200)]
)
def test_only_the_sites_own_origin_may_call(agent, origin, status):
    headers = {"Origin": origin, "Accept": "application/json, text/event-stream"}
    agent.post("/mcp", {"jsonrpc": "2.0", "id": 1, "method": "ping"}, headers=headers, expect=status)


def test_recall_says_when_a_query_is_too_long(with_key, agent):
    async def conversation(client, call):
        return await call("recall", query="漢" * 8_000)

    assert "The query is too long" in talk(with_key(agent.key), conversation)
