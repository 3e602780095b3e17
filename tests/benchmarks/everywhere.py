"""Every page, admin list, endpoint, MCP tool and command, on the sample project and on a large one."""

import json
from pathlib import Path
from urllib.parse import urlencode

from tests.benchmarks import agents, texts
from tests.benchmarks.measure import Site, batches, database, report, seconds

ROWS, ROOT = 100_000, Path(__file__).parents[2]
# For each main kind: who posts it, and its row of a given number and text.
KINDS = {
    "notes": ("owner", lambda at, text: {"text": text}),
    "snippets": ("owner", lambda at, text: {"code": f"step({at})"}),
    "fixes": ("owner", lambda at, text: {"error": f"E{at % 900}: {at}", "original_code": "", "fixed_code": "b"}),
    "chunks": ("agent", lambda at, text: {"key": str(at), "file_path": f"{at // 20}.Rmd", "response": text}),
    "messages": ("agent", lambda at, text: {"conversation": str(at // 50), "role": "user", "content": f"Step {at}"}),
    "workflow-nodes": ("agent", lambda at, text: {"workflow": str(at // 50), "node": str(at)}),
    "episodes": ("agent", lambda at, text: {"learner": str(at // 100), "type": "insight", "content": f"Saw {at}"}),
    "attempts": ("agent", lambda at, text: {"learner": str(at // 100), "concept": str(at % 20), "correct": at % 3 > 0}),
}
COMMANDS = """
project_stats fleet; list_keys fleet; create_key fleet --agent new; revoke_key fleet KEY; print_notes fleet;
add_member fleet new --role viewer; remove_member fleet new; create_project new; migrate; reembed;
learner_costs fleet; learner_context fleet s01; export_learner fleet s01; import_attempts marks.csv --project fleet;
import_store AGENTS.md --project fleet; export_reviews fleet chat.jsonl; verify_audit fleet; export_project fleet;
rebuild_learner_model fleet; erase_learner fleet s02 --confirm s02; clear_project fleet --kind builds --confirm fleet;
audit_checkpoint fleet;
connect fleet; remember Timed; recall file; context file; sync_notes NOTES.md; scan_docs; check_docs; saveback
"""
FILES = {"marks.csv": "Student,Ratio\ns01,1\n", "AGENTS.md": "- Test first.\n", "a.Rmd": "```{ai}\nPlot it.\n```\n"}


def start_with_the_sample(site):
    site.start("--demo").run("shell", "-c", "Project.objects.update(slug='fleet')")
    site.run("add_member", "fleet", "owner", "--role", "owner")
    holders = {"owner": ["--user", "owner"], "agent": ["--agent", "loader"]}
    return {who: site.run("create_key", "fleet", *holder).stdout.strip() for who, holder in holders.items()}


def fill(site, keys):
    for path, (who, row) in KINDS.items():
        for batch in batches(row(at, text) for at, text in enumerate(texts.notes(ROWS))):
            site.api("fleet", keys[who]).post(f"{path}/", batch)


def time_routes(site, kind):
    """The best of three, so that building an index is left out. What cannot be repeated is timed once."""
    script = f"from tests.benchmarks.calls import print_calls; print_calls({kind!r})"
    found = json.loads(site.run("shell", "-v0", "-c", script, cwd=ROOT).stdout)
    clients = {who: site.api("fleet", key) for who, key in found["keys"].items()} | {"browser": site.browser()}
    for name, who, method, path, body in found["calls"]:
        clients[who].prefix, times = "", []
        body, query = (None, body or {}) if method == "GET" else (urlencode(body) if who == "browser" else body, {})
        while len(times) < 3 and sum(times) < 20:
            took, (status, _) = timed(clients[who].request, method, path, body, **query)
            assert status < 500, name
            if times and status >= 400:  # the first try removed it
                break
            times.append(took)
        yield name, min(times) * 1000


def timed(work, *arguments, **options):
    results = []
    return seconds(lambda: results.append(work(*arguments, **options))), results[0]


def time_commands(site, keys):
    (folder := site.home / "repository").mkdir()
    for name, text in FILES.items():
        (folder / name).write_text(text)
    site.environment |= {"MEMORY_SITE_KEY": keys["agent"], "XDG_CONFIG_HOME": str(folder / "config")}
    spare = site.run("create_key", "fleet", "--agent", "spare").stdout.strip()
    for name, *arguments in map(str.split, COMMANDS.replace("KEY", spare).split(";")):
        took, _ = timed(site.run, name, *arguments, cwd=folder, check=name != "check_docs")
        yield name, took * 1000


def time_everything(site, keys):
    times = {f"MCP {name}": took for name, took, _ in agents.time_tools(site, "fleet", [*keys.values()])}
    for kind in ["admin", "pages", "api"]:
        times |= time_routes(site, kind)
    return times | dict(time_commands(site, keys))


def run(options):
    times = {}
    for size in ["small", "large"]:
        with Site(options.folder / size, MEMORY_SITE_HOSTS="testserver", **database()) as site:
            keys = start_with_the_sample(site)
            if size == "large":
                fill(site, keys)
            times[size] = time_everything(site, keys)
    for name, took in sorted(times["large"].items(), key=lambda item: -item[1]):
        report(f"`{name}`", took, unit="ms", target=f"{times['small'].get(name, 0):.1f} ms when small")
