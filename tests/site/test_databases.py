"""What the site assumes of its database holds behind a pool, beside another site, and after a failed upgrade."""

import os
import shutil
import socket
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import psycopg
import pytest
from django.db import connection

from memory_site.lib import triggers
from tests.databases import scratch_database
from tests.servers import Server, free_port

on_postgresql = pytest.mark.skipif(connection.vendor != "postgresql", reason="needs PostgreSQL")
CHANGE_THE_LOG = "Event.objects.update(actor='x')"


@pytest.fixture
def url():
    with scratch_database() as url:
        yield url


def is_guarded(site):
    return "cannot be changed" in site.run("shell", "-c", CHANGE_THE_LOG, check=False).stderr


@pytest.fixture
def pooled_url(url, tmp_path):
    program = shutil.which("pgbouncer", path=f"{os.environ['PATH']}:/usr/sbin")
    if program is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("No pgbouncer on PATH.")
    server, port = urlsplit(url), free_port()
    (settings := tmp_path / "pgbouncer.ini").write_text(
        f"[databases]\n* = host={server.hostname} port={server.port or 5432} user={server.username}\n"
        f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\nauth_type = any\n"
        # The reset makes certain what a busy pool makes likely: nothing of a session outlives its transaction.
        "pool_mode = transaction\ndefault_pool_size = 4\nserver_reset_query_always = 1\n"
    )
    as_user = ["-u", "nobody"] if os.geteuid() == 0 else []  # it refuses to run as root
    with subprocess.Popen([program, "-q", *as_user, settings]) as pool:
        while pool.poll() is None and socket.socket().connect_ex(("127.0.0.1", port)):
            time.sleep(0.05)
        yield f"postgres://{server.username}@127.0.0.1:{port}{server.path}"
        pool.kill()


@on_postgresql
def test_the_site_works_through_a_pool_of_transactions(pooled_url, tmp_path):
    with Server(tmp_path / "home", DATABASE_URL=pooled_url) as site:
        site.start("--demo").run("add_member", "sample", "ana", "--role", "owner")
        key = site.run("create_key", "sample", "--user", "ana").stdout.strip()

        def work(number):
            api = site.api("sample", key)
            note = api.post("notes/", {"text": f"Zebra number {number}.", "pinned": True})
            assert note["id"] in [
                hit["id"] for hit in api.get("search/", q=note["text"], kind="note,message")["results"]
            ]
            assert note["text"] in api.post("context/", {"history": True})["text"]
            api.post("learner-context/", {"learner": "s01"})
            return [api.get(path) for path in ["insights/", "markdown/", "exports/audit.csv", "audit/"]][-1]["ok"]

        with ThreadPoolExecutor(6) as pool:
            assert all(pool.map(work, range(12)))
        (export := tmp_path / "sample.jsonl").write_text(site.run("export_project", "sample").stdout)
        for arguments in [
            ("restore_project", export, "--as", "copy"),
            ("rebuild_learner_model", "copy"),
            ("print_notes", "copy"),
        ]:
            site.run(*arguments)
    assert "ERROR" not in site.log.read_text()


@on_postgresql
def test_the_planner_is_tuned_unless_the_operator_has_chosen(url, tmp_path):
    script = "from django.db import connection as c; print(*c.cursor().execute('SHOW random_page_cost').fetchone())"
    for options, cost in [("", "1.1"), ("?options=-c%20random_page_cost%3D2", "2")]:
        assert (
            Server(tmp_path / "home", DATABASE_URL=url + options).run("shell", "-v0", "-c", script).stdout.strip()
            == cost
        )


@on_postgresql
def test_two_sites_in_one_database_each_have_their_triggers(url, tmp_path):
    sites = []
    for schema in ["one", "two"]:
        with psycopg.connect(url) as database:
            database.execute(f"CREATE SCHEMA {schema}")
        sites.append(site := Server(tmp_path / schema, DATABASE_URL=f"{url}?options=-c%20search_path%3D{schema}"))
        site.start("--demo").stop()
    assert all(is_guarded(site) for site in sites)
    assert len({site.run("project_stats", "sample").stdout.rpartition("The site")[0] for site in sites}) == 1


def test_a_failed_migration_leaves_the_triggers_and_everything_else_as_they_were(url, tmp_path):
    site = Server(tmp_path / "home", DATABASE_URL=url)
    site.run("migrate")
    site.run("create_project", "fleet")
    script = """
from django.core.management import call_command
from django.db import migrations
migrations.RunPython.database_backwards = lambda *arguments: 1 / 0
call_command("migrate", "reviews", "0001")
"""
    assert "ZeroDivisionError" in site.run("shell", "-c", script, check=False).stderr
    assert is_guarded(site) and "verify" in site.run("verify_audit").stdout


@pytest.mark.django_db(transaction=True)
def test_a_trigger_with_another_definition_is_installed_afresh(command):
    def weakened():
        nothing = "SELECT 1;" if connection.vendor == "sqlite" else "NULL;"
        return triggers.install(
            connection, {"audit_event_update": ("BEFORE UPDATE ON reviews_event FOR EACH ROW", nothing)}
        )

    try:
        assert weakened() and not weakened()
        command("migrate")
        assert weakened()
    finally:
        command("migrate")
