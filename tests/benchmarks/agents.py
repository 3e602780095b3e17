"""Each MCP tool beside the API call behind it, which stands in the peer's column."""

from tests.benchmarks import texts
from tests.benchmarks.measure import Site, batches, median_ms, report
from tests.servers import Http


def calls(chunk, fix):
    """For each tool, from a text: its arguments, and the API call."""
    return {
        "recall": lambda q: ({"query": q}, "GET", "search/", {"q": q, "limit": 5}),
        "context": lambda q: ({"query": q}, "POST", "context/", {"query": q}),
        "remember": lambda q: ({"text": q}, "POST", "notes/", {"text": q + "!"}),
        "find_fix": lambda q: (
            {"error": f"KeyError: '{q[-9:]}'"},
            "POST",
            "fixes/match/",
            {"error": f"KeyError: '{q[-9:]}'"},
        ),
        "record_fix": lambda q: (
            new := {"error": q, "original_code": "a", "fixed_code": "b"},
            "POST",
            "fixes/",
            new | {"fixed_code": "c"},
        ),
        "report_fix": lambda q: ({"id": fix, "worked": True}, "POST", f"fixes/{fix}/reports/", {"worked": True}),
        "submit_for_review": lambda q: (
            new := {"key": q, "prompt": q, "response": q},
            "POST",
            "chunks/",
            new | {"key": q + "!"},
        ),
        "check_review": lambda q: ({"id": chunk}, "GET", f"chunks/{chunk}/", {}),
        "list_requests": lambda q: ({}, "GET", "chunks/", {"status": "draft", "limit": 20}),
        "record_learner": lambda q: (
            {"learner": "a", "kind": "episodes", "fields": (new := {"type": "insight", "content": q})},
            "POST",
            "episodes/",
            new | {"learner": "a"},
        ),
        "read_learner": lambda q: (new := {"learner": "a", "query": q}, "POST", "learner-context/", new),
    }


def time_tools(site, slug, keys):
    """Median milliseconds of each tool over HTTP, and of its API call."""
    owner, api = (site.api(slug, key) for key in keys)
    mcp, queries = Http(site.port, "", f"Bearer {keys[1]}"), texts.queries(40)
    mcp.headers["Accept"] = "application/json, text/event-stream"
    chunk = api.post("chunks/", {"key": "timed", "response": "r"})["id"]
    fix = owner.post("fixes/", {"error": "KeyError: 'a'", "original_code": "a", "fixed_code": "b"})["id"]
    for name, call in calls(chunk, fix).items():

        def by_mcp(query, name=name, call=call):
            request = {
                "jsonrpc": "2.0",
                "id": 1,
                "method": "tools/call",
                "params": {"name": name, "arguments": call(query)[0]},
            }
            assert not mcp.post("/mcp", request)["result"].get("isError")

        def by_api(query, call=call):
            _, method, path, sent = call(query)
            return api.get(path, **sent) if method == "GET" else api.post(path, sent)

        yield name, median_ms(by_mcp, queries), median_ms(by_api, queries)


def run(options):
    with Site(options.folder / "home") as site:
        site.start()
        [keys] = site.keys("p")
        for batch in batches({"text": text} for text in texts.notes(10_000)):
            site.api("p", keys[0]).post("notes/", batch)
        for name, by_mcp, by_api in time_tools(site, "p", keys):
            report(f"MCP `{name}`, 10,000 notes", by_mcp, by_api, unit="ms")
