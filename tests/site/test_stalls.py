"""Ordinary use never stalls the site, and what is erased leaves it."""

import os
import signal
import socket
import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest
from django.db import connection

from memory_site.lib.database import snapshot
from memory_site.lib.search import cache, embedding
from memory_site.management.commands.serve import THREADS
from projects.actions.projects import delete_project
from projects.models import Project
from projects.search.forgetting import forget_erased
from reviews.models import Chunk
from tests.servers import COMMAND, Http, Server

on_sqlite = pytest.mark.skipif(connection.vendor != "sqlite", reason="PostgreSQL keeps old rows in its files")


def eventually(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)


@contextmanager
def meanwhile(holding):
    """Keep a transaction open on another connection."""
    held, done = threading.Event(), threading.Event()

    def hold():
        try:
            with holding():
                Project.objects.count()
                held.set()
                done.wait()
        finally:
            connection.close()

    with ThreadPoolExecutor(1) as pool:
        pool.submit(hold)
        assert held.wait(60)
        try:
            yield
        finally:
            done.set()


def copies_of(word):
    file = Path(connection.settings_dict["NAME"])
    # Closing a file would drop this process's own locks on it, so another process reads it.
    paths = [path for path in (file, Path(f"{file}-wal")) if path.exists()]
    return subprocess.run(["cat", *paths], capture_output=True, check=True).stdout.lower().count(word)


def test_reads_that_count_something_answer_while_a_writer_holds_the_lock(server, agent, project):
    agent.note("The staging database is PostgreSQL.")
    agent.post("episodes/", {"learner": "mira", "type": "insight", "content": "Saw it."})
    api = server.api("fleet", agent.key)

    @contextmanager
    def writing():
        with project.writing():
            Chunk.objects.update(risk=1)
            yield

    with meanwhile(writing):
        assert api.get("search/", q="staging database")["awaiting_review"] == 1
        assert "Saw it." in api.post("learner-context/", {"learner": "mira"})["text"]
    eventually(lambda: (Chunk.objects.get().asked, agent.list("episodes/")[0]["retrieval_count"]) == (1, 1))


@pytest.mark.django_db(transaction=True)
def test_nothing_is_embedded_under_the_lock_with_an_idempotency_key(reviewer, agent, monkeypatch):
    note, proposal, locked, embed = reviewer.note("One."), agent.note("Two."), [], embedding.Model.embed
    monkeypatch.setattr(
        embedding.Model, "embed", lambda *given: locked.append(connection.in_atomic_block) or embed(*given)
    )
    reviewer.patch(f"notes/{note['id']}/", {"text": "Zebras graze."}, headers={"Idempotency-Key": "1"})
    body = {"decision": "approve", "revision": 1, "edits": {"text": "Trains run late."}}
    reviewer.post(f"chunks/{proposal['chunk']}/decisions/", body, headers={"Idempotency-Key": "2"})
    assert locked == [False, False]
    assert agent.found("a striped animal")[0] == "Zebras graze."


@pytest.mark.parametrize(
    "path", ["notes/", "notes/{id}/", "chunks/", "events/", "/p/fleet/queue/", "/p/fleet/memory/{id}/"]
)
def test_an_erasure_between_any_two_queries_of_a_read_breaks_nothing(server, agent, owner, path):
    erasing = server.api("fleet", owner.key)
    for turn in range(100):
        owner.decide(note := agent.note(f"Erased in turn {turn}."))
        agent.patch(f"notes/{note['id']}/", {"text": f"Changed in turn {turn}."})
        queries = 0

        def erase_in_turn(execute, *arguments, note=note, turn=turn):
            nonlocal queries
            if (queries := queries + 1) == turn + 1:
                erasing.ok("DELETE", f"notes/{note['id']}/")
            return execute(*arguments)

        client, address = (owner.browser, path) if path[0] == "/" else (owner.client, owner.base + path)
        with connection.execute_wrapper(erase_in_turn):
            assert client.get(address.format(**note)).status_code in (200, 404)
        if queries <= turn or (connection.vendor == "sqlite" and turn > 4):  # there, each erasure waits for the read
            break


@on_sqlite
@pytest.mark.parametrize("arguments", [["export_project", "fleet"], ["export_reviews", "fleet", "audit.csv"]])
def test_a_stalled_reader_of_an_export_does_not_keep_erased_text(server, owner, arguments):
    note = owner.note("Ana lives at 12 Wisteria Lane.")
    owner.post("chunks/", [{"key": str(number), "response": "Padding. " * 30} for number in range(1000)])
    with subprocess.Popen([COMMAND, *arguments], env=server.environment, stdout=subprocess.PIPE) as export:
        export.stdout.readline()
        server.api("fleet", owner.key).ok("DELETE", f"notes/{note['id']}/")
        assert (export.poll(), copies_of(b"wisteria")) == (None, 0)
        export.kill()


@on_sqlite
def test_text_that_a_long_read_kept_in_the_log_goes_when_that_ends(server, owner):
    note, api = owner.note("Ana lives at 12 Wisteria Lane."), server.api("fleet", owner.key)
    with meanwhile(snapshot):
        api.ok("DELETE", f"notes/{note['id']}/")
        api.post("notes/", {"text": "Writes go on."})
        assert copies_of(b"wisteria")
    eventually(lambda: not copies_of(b"wisteria"))


def test_indexes_of_what_is_deleted_leave_memory_without_a_search(owner, agent, outsider):
    def words():
        return {word for loaded in cache._loaded.values() for word in loaded.corpus._keywords._vocabulary}

    cache._loaded.clear()
    erased, _ = owner.note("Wisteria."), owner.note("Zebra.")
    outsider.note("Quagga.")
    agent.post("episodes/", {"learner": "mira", "type": "insight", "content": "Okapi."})
    for caller in (owner, outsider):
        caller.found("anything")
    agent.post("learner-context/", {"learner": "mira"})
    assert words() == {"wisteria", "zebra", "quagga", "okapi"}
    owner.delete(f"notes/{erased['id']}/")
    owner.delete(f"learners/{owner.list('learners/')[0]['id']}/")
    delete_project(actor=outsider.actor, confirm="elsewhere")
    forget_erased()
    assert words() == {"zebra"}


def test_workers_answer_to_the_chosen_host_and_stop_when_their_parent_is_killed(tmp_path):
    with Server(tmp_path / "home", MEMORY_SITE_URL="http://memory.example") as site:
        site.start("--host", "0.0.0.0", "--workers", "2")
        caller = Http(site.port)
        caller.headers["Host"] = f"0.0.0.0:{site.port}"
        assert caller.get("/healthz") == {"status": "ok"}
        os.kill(site.process.pid, signal.SIGKILL)
        eventually(lambda: socket.socket().connect_ex(("127.0.0.1", site.port)) != 0)


@pytest.fixture
def stall(transactional_db, database_url, owner, tmp_path):
    """Opens connections to an impatient site with one worker, sends each the start of a request, and leaves them."""
    with (
        Server(tmp_path / "home", DATABASE_URL=database_url, MEMORY_SITE_STALL_SECONDS="1") as site,
        ExitStack() as stack,
    ):

        def start(line, rest="\r\n"):
            client = stack.enter_context(socket.socket())
            client.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
            client.settimeout(60)
            client.connect(("127.0.0.1", site.port))
            client.sendall(
                f"{line} HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {owner.key}\r\n{rest}".encode()
            )
            return client

        start.site = site.start()
        yield start
        assert "Traceback" not in site.log.read_text()


def test_clients_that_leave_in_the_middle_of_a_body_give_their_threads_back(stall, owner):
    body = "Content-Type: application/json\r\nContent-Length: 100\r\n\r\n{"
    for client in [stall(f"POST {path}", body) for path in ["/mcp", f"{owner.base}notes/"] * THREADS]:
        client.close()
    assert stall("GET /healthz").recv(12) == b"HTTP/1.1 200"


@pytest.mark.skipif(not hasattr(socket, "TCP_USER_TIMEOUT"), reason="this needs Linux")
def test_clients_that_stop_reading_are_dropped(stall, owner):
    for number in range(14):
        owner.decide(owner.submit(str(number), response="0123456789" * 96_000))
    clients = [stall(f"GET {owner.base}exports/chat.jsonl") for _ in range(THREADS)]
    assert {client.recv(12) for client in clients} == {b"HTTP/1.1 200"}
    assert stall("GET /healthz").recv(12) == b"HTTP/1.1 200"
    whole = stall(f"GET {owner.base}exports/chat.jsonl", "Connection: close\r\n\r\n").makefile("rb").read()
    assert whole.count(b'"messages"') == 14
