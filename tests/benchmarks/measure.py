"""Timing, reporting and set-up that the suites share."""

import importlib
import os
import re
import statistics
import tempfile
import time
import uuid
from itertools import islice
from pathlib import Path
from urllib.parse import urlsplit

import psycopg

from tests.servers import Http, Server


def run_suites(parser, package, known, default):
    parser.add_argument("suites", nargs="*", default=default, metavar="SUITE", help=f"any of: {', '.join(known)}")
    options = parser.parse_args()
    if unknown := set(options.suites) - set(known):
        parser.error(f"unknown suite: {', '.join(unknown)}")
    for suite in options.suites:
        print(f"\n## {suite}\n\n| Measure | Memory Site | Peer | Ratio | Target |\n|---|---|---|---|---|", flush=True)
        with tempfile.TemporaryDirectory() as folder:
            options.folder = Path(folder)
            importlib.import_module(f"{package}.{suite}").run(options)


def seconds(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def median_ms(work, inputs, warm_up=5):
    times = [seconds(lambda each=each: work(each)) for each in inputs]
    return statistics.median(times[warm_up:]) * 1000


def batches(items, size=1000):
    items = iter(items)
    while batch := list(islice(items, size)):
        yield batch


def database():
    """Settings for a new PostgreSQL database, under `.ci/with-postgres`; otherwise none, which gives SQLite."""
    if not (url := os.environ.get("DATABASE_URL")):
        return {}
    with psycopg.connect(url, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {(name := 'trial' + uuid.uuid4().hex)}")
    return {"DATABASE_URL": urlsplit(url)._replace(path=f"/{name}").geturl()}


def report(measure, ours, peer=None, *, unit="", target="", higher_is_better=False):
    """One table row. The ratio says how many times better than the peer."""

    def shown(value):
        if value is None or isinstance(value, str):
            return value or ""
        return f"{value:,.{0 if value >= 100 or isinstance(value, int) else 1 if unit else 3}f} {unit}".strip()

    ratio = f"{ours / peer if higher_is_better else peer / ours:.1f}×" if peer and unit else ""
    print(f"| {measure} | {shown(ours)} | {shown(peer)} | {ratio} | {target} |", flush=True)


class Site(Server):
    """A server with default settings, and quick ways to give it projects."""

    def keys(self, *slugs):
        """Create any projects that are new. Gives an owner's key and an agent's key for each."""
        script = f"""
from projects.actions import keys, members, projects
from projects.actor import Actor
for slug in {slugs!r}:
    actor = Actor.operator(Project.objects.filter(slug=slug).first() or projects.create_project(slug=slug))
    members.add_member(actor=actor, username="owner", role="owner")
    print(keys.create_key(actor=actor, username="owner")[1], keys.create_key(actor=actor, agent="agent")[1])
"""
        return [line.split() for line in self.run("shell", "-v0", "-c", script).stdout.splitlines()]

    def project(self, slug):
        """A new project's API, as its owner and as an agent."""
        return [self.api(slug, key) for key in self.keys(slug)[0]]

    def browser(self):
        """A connection that is signed in as the projects' owner, who is also a superuser."""
        script = """
from django.test import Client
User.objects.filter(username="owner").update(is_staff=True, is_superuser=True)
(client := Client()).force_login(User.objects.get(username="owner"), "django.contrib.auth.backends.ModelBackend")
print(client.cookies.output(attrs=[], header="").strip())
"""
        browser = Http(self.port)
        session, token = self.run("shell", "-v0", "-c", script).stdout.strip(), "t" * 32
        browser.headers = {"Cookie": f"{session}; memory_site_csrf={token}", "X-CSRFToken": token}
        browser.headers["Content-Type"] = "application/x-www-form-urlencoded"
        return browser

    def workers(self):
        """Their process ids, from Linux's /proc."""
        pid = self.process.pid
        return [*map(int, Path(f"/proc/{pid}/task/{pid}/children").read_text().split())]

    def peak_megabytes(self, figure="VmHWM"):
        """Of the largest worker."""
        peaks = [re.search(rf"{figure}:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())[1] for pid in self.workers()]
        return max(map(int, peaks)) * 1024 / 1e6
