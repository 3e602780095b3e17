"""A database crash, a lost index and model hub, a graceful stop, a backup, and a second server."""

import os
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

from tests.benchmarks import texts
from tests.benchmarks.measure import Site, database, report
from tests.servers import Http, free_port
from tests.trials.writer import Writer


def crash_the_database(agent):
    statuses = set()
    agent.headers["Connection"] = "close"  # the server hangs up after answering a request that it did not read
    with subprocess.Popen(os.environ["RESTART_DATABASE"].split(), cwd="/", stdout=subprocess.DEVNULL) as restart:
        while restart.poll() is None:
            statuses.add(agent.request("POST", "builds/", {"model": "m", "tasks": 1, "passed": 1})[0])
    assert restart.returncode == 0 and statuses <= {201, 503}, statuses
    report("PostgreSQL crash and restart: statuses meanwhile", str(sorted(statuses)))


def second_server(options, site, keys, settings):
    with Site(options.folder / "second", **settings) as other:
        servers = [site, other.start()]
        for turn in range(100):
            writes, reads = servers[turn % 2].api("p", keys[0]), servers[1 - turn % 2].api("p", keys[0])
            note = writes.post("notes/", {"text": f"Rotate certificate {turn}."})
            assert note["id"] in [hit["id"] for hit in reads.get("search/", q=note["text"])["results"]]
            writes.post(f"notes/{note['id']}/revoke/")
            assert note["id"] not in [hit["id"] for hit in reads.get("search/", q=note["text"])["results"]]
        (browser := Http(other.port)).headers = site.browser().headers
        assert browser.request("GET", "/p/p/queue/")[0] == 200
    report("Two servers: 100 writes and revocations seen at once; one sign-in", "passed")


def restore_a_backup(options, site, writer, key):
    """With the commands in docs/operations.md, while the site runs."""
    restored, dump, settings = options.folder / "restored", options.folder / "memory.dump", database()
    if settings:
        subprocess.run(["pg_dump", "--format=custom", "--file", dump, site.environment["DATABASE_URL"]], check=True)
        subprocess.run(["pg_restore", "--no-owner", "--dbname", settings["DATABASE_URL"], dump], check=True)
    else:
        site.run("backup", restored)
    with Site(restored, **settings) as copy:
        owner = copy.start().api("p", key)
        assert owner.get("stats/")["by_status"] == site.api("p", key).get("stats/")["by_status"]
        report("A backup, restored: acknowledged writes, all intact", writer.check(owner))


def run(options):
    settings, writer = database() | {"MEMORY_SITE_SECRET_KEY": "shared by both servers " * 3}, Writer()
    on_postgres = "DATABASE_URL" in settings
    with Site(options.folder / "home", **settings) as site, ThreadPoolExecutor() as pool:
        [keys] = site.start().keys("p")
        owner, agent = (site.api("p", key) for key in keys)
        writer.round(owner, agent)
        if on_postgres:
            crash_the_database(agent)
            writer.round(owner, agent)

        sending = pool.submit(agent.post, "notes/", [{"text": text} for text in texts.notes(999)])
        time.sleep(0.3)
        site.stop()
        writer.notes |= {note["id"]: note["text"] for note in sending.result()}
        report("SIGTERM: the request in progress is answered", "passed")

        usual = site.environment
        closed = {"HF_HOME": str(options.folder / "empty"), "HF_ENDPOINT": f"http://127.0.0.1:{free_port()}"}
        site.environment = usual | closed
        owner, agent = (site.start().api("p", keys[0]), site.api("p", keys[1]))
        writer.round(owner, agent)
        assert agent.get("search/", q="case")["mode"] == "keyword"
        site.stop()
        site.environment = usual
        writer.check(site.start().api("p", keys[0]))
        report("No index and no model hub: writes succeed, search is by keyword, then recovers", "passed")
        restore_a_backup(options, site, writer, keys[0])
        if on_postgres:
            second_server(options, site, keys, settings)
