"""Every page, admin list, endpoint, MCP tool and project command, on a small project and then a large one."""

import json
from pathlib import Path

from tests.benchmarks import agents, texts
from tests.benchmarks.measure import Site, batches, report, seconds

ROWS = 100_000
SEED = """
from django.contrib import admin
from django.urls import reverse
from tests.cast import Agent, Person
from tests.site.routes import API, PAGES, make_rows
from tests.site.test_routes import API_ROUTES, PAGE_ROUTES, address
import json
project = Project.objects.get(slug="fleet")
rows, calls = make_rows(Person(project, "second", "owner"), Agent(project, "forge")), []
for name, (readers, _, *row) in PAGES.items():
    if readers:
        calls.append(["GET", address(name, PAGE_ROUTES[name], rows, row[0] if row else None), None])
for model in admin.site._registry:
    calls.append(["GET", reverse(f"admin:{model._meta.app_label}_{model._meta.model_name}_changelist"), None])
for call, (_, *rest) in API.items():
    (method, name), (row, body) = call.split(), [*rest, None, None][:2]
    if method != "DELETE" and name not in ("clear", "concepts-merge"):
        path = address(f"api:{name}", API_ROUTES[call], rows, row)
        calls.append([method, path, body(rows) if callable(body) else body])
print(json.dumps(calls))
"""
COMMANDS = [["project_stats"], ["list_keys"], ["audit_checkpoint"], ["learner_costs"], ["print_notes"]]


def time_everything(site, keys, calls):
    browser, api, times = site.browser(), site.api("fleet", keys[0]), {}
    api.prefix = ""
    for method, path, body in calls:
        client = api if path.startswith("/api/v1/projects") else browser
        body, query = (None, body or {}) if method == "GET" else (body, {})

        def call(client=client, arguments=(method, path, body), query=query):
            assert client.request(*arguments, **query)[0] < 500

        first = seconds(call)
        times[f"{method} {path}"] = 1000 * (first if first > 3 else min(seconds(call) for _ in range(2)))
    times |= {f"MCP {name}": took for name, took, _ in agents.time_tools(site, "fleet", keys)}
    return times | {each[0]: 1000 * seconds(lambda each=each: site.run(*each, "fleet")) for each in COMMANDS}


def run(options):
    with Site(options.folder / "home", MEMORY_SITE_HOSTS="testserver") as site:
        [keys] = site.start().keys("fleet")
        calls = json.loads(site.run("shell", "-v0", "-c", SEED, cwd=Path(__file__).parents[2]).stdout)
        small = time_everything(site, keys, calls)
        owner, agent = (site.api("fleet", key) for key in keys)
        for batch in batches(enumerate(texts.notes(ROWS))):
            owner.post("notes/", [{"text": text} for _, text in batch])
            agent.post(
                "chunks/", [{"key": str(at), "file_path": f"{at // 20}.Rmd", "response": text} for at, text in batch]
            )
            agent.post(
                "messages/",
                [{"conversation": str(at // 50), "role": "user", "content": f"Step {at}"} for at, _ in batch],
            )
            agent.post(
                "attempts/",
                [{"learner": str(at // 100), "concept": str(at % 20), "correct": at % 3 > 0} for at, _ in batch],
            )
        large = time_everything(site, keys, calls)
    for name in sorted(large, key=large.get, reverse=True):
        report(f"`{name}`", large[name], unit="ms", target=f"{small[name]:.1f} ms when small")
