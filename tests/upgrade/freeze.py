"""Writes the frozen files of a release. Run it once, with that release installed, and never again.

.ci/with-postgres python -m tests.upgrade.freeze tests/data/released/VERSION
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.servers import Server

DOCUMENT = "# Fleet\n\n```{ai mean}\nGive the mean.\n```\n\n```{ai summary}\nSum it up.\n```\n"
LISTS = ["notes", "snippets", "fixes", "chunks", "messages", "builds", "workflow-nodes", "attempts", "episodes"]


def decide(person, subject, decision="approve", **fields):
    body = {"decision": decision, "revision": subject["revision"], **fields}
    return person.post(f"chunks/{subject.get('chunk', subject['id'])}/decisions/", body)


def add_memory(olga, rui, agent):
    decide(rui, agent.post("notes/", {"text": "Run the tests with make test.", "pinned": True}), comment="Yes.")
    decide(rui, agent.post("notes/", {"text": "The user said hello."}), "reject", comment="Not a fact.")
    decide(rui, edited := agent.post("notes/", {"text": "Café closes at 5."}), edits={"text": "Café closes at 17:00."})
    agent.ok("PATCH", f"notes/{edited['id']}/", {"text": "Café never closes."})
    old = rui.post("notes/", {"text": "The database is MySQL."})
    rui.post("notes/", {"text": "The database is PostgreSQL.", "supersedes": old["id"]})
    orphan = rui.post("notes/", {"text": "Deploy on Tuesdays."})
    erased = rui.post("notes/", {"text": "Deploy on Fridays.", "supersedes": orphan["id"]})
    olga.ok("DELETE", f"notes/{erased['id']}/")
    undone = decide(rui, agent.post("snippets/", {"code": "parse(dates)", "tags": ["time"]}))
    rui.post(f"chunks/{undone['id']}/undo/")
    failed = agent.post("chunks/", {"key": "sum", "prompt": "Add.", "response": "```r\nsum(X)\n```", "error": "No X"})
    decide(rui, failed, final_code="sum(x)")
    for kind in ("snippet", "fix"):
        rui.post(f"chunks/{failed['id']}/promote/", {"kind": kind})


def add_history(agent):
    agent.post("messages/", {"conversation": "c", "role": "user", "content": "Hello.", "metadata": {"cost": 0.5}})
    agent.post("messages/", {"conversation": "lesson", "learner": "s01", "role": "user", "content": "Why?"})
    agent.post("builds/", {"model": "small", "tasks": 2, "passed": 1})
    agent.post("workflow-nodes/", {"workflow": "w", "node": "load", "status": "completed", "result": [3, 1]})
    agent.post("attempts/", [{"learner": "s01", "concept": "ratio", "correct": right} for right in (False, True)])
    agent.post("episodes/", {"learner": "s01", "type": "insight", "content": "Chose the median."})


def add_document(site, rui, agent, key, folder):
    (folder / "report.Rmd").write_text(DOCUMENT)
    site.environment |= {"MEMORY_SITE_URL": site.url, "MEMORY_SITE_KEY": key, "MEMORY_SITE_PROJECT": "fleet"}
    site.run("scan_docs", cwd=folder)
    for draft, text in zip(
        agent.get("chunks/", status="draft")["results"], ["```r\nmean(x)\n```", "Fine."], strict=True
    ):
        decide(rui, agent.ok("PATCH", f"chunks/{draft['id']}/", {"response": text}))
    site.run("saveback", cwd=folder)


def fill(site, folder):
    """Give the site a little of everything. Gives its keys, and its lists as the release answered them."""
    site.run("create_project", "fleet")
    site.run("create_project", "outside")
    keys = {}
    for name, role in [("olga", "owner"), ("rui", "reviewer"), ("carl", "owner"), ("dora", "owner")]:
        site.run("add_member", "fleet", name, "--role", role)
        keys[name] = site.run("create_key", "fleet", "--user", name).stdout.strip()
    site.run("add_member", "outside", "carl", "--role", "owner")
    keys["outside"] = site.run("create_key", "outside", "--user", "carl").stdout.strip()
    olga, rui = site.api("fleet", keys["olga"]), site.api("fleet", keys["rui"])
    for maker in ("olga", "carl", "dora"):
        keys[f"{maker}'s agent"] = site.api("fleet", keys[maker]).post("keys/", {"agent": f"{maker}-bot"})["key"]
    site.api("outside", keys["outside"]).ok("PATCH", "", {"shared": "fleet"})
    site.run("remove_member", "fleet", "carl")
    agent = site.api("fleet", keys["olga's agent"])
    add_memory(olga, rui, agent)
    add_history(agent)
    add_document(site, rui, agent, keys["olga's agent"], folder)
    olga.ok("PATCH", "", {"quorum": 2})
    decide(rui, agent.post("notes/", {"text": "Half approved."}))
    lists = {name: olga.get(f"{name}/")["results"] for name in LISTS}
    return {"keys": keys, "checkpoint": site.run("audit_checkpoint", "fleet").stdout.strip(), "lists": lists}


def freeze(folder, database_url):
    folder.mkdir(parents=True)
    with tempfile.TemporaryDirectory() as scratch, Server(Path(scratch, "home"), DATABASE_URL=database_url) as site:
        facts = fill(site.start(), Path(scratch))
        (folder / "facts.json").write_text(json.dumps(facts, indent=1) + "\n")
        (folder / "fleet.jsonl").write_text(site.run("export_project", "fleet").stdout)
        shutil.copy(Path(scratch, "report.Rmd"), folder)
        if database_url:
            dump = ["pg_dump", "--no-owner", "--format=custom", "--file", folder / "site.dump", database_url]
            subprocess.run(dump, check=True)
        else:
            site.run("backup", Path(scratch, "copy"))
            shutil.make_archive(folder / "home", "zip", Path(scratch, "copy"))


if __name__ == "__main__":
    freeze(Path(sys.argv[1], "sqlite"), "")
    freeze(Path(sys.argv[1], "postgresql"), os.environ["DATABASE_URL"])
