"""Import, export and restore: ten times the rows may take twelve times the time, in flat memory."""

import os
import shutil
import sqlite3
import subprocess
import time
from contextlib import closing
from pathlib import Path

from tests.benchmarks import texts
from tests.benchmarks.measure import Site, report


def make_store(path, size):
    """A quarter each of snippets, messages, reviews and events."""
    shutil.copy(Path(__file__).parents[1] / "data/stores/aisdk/.aisdk/memory.sqlite", path)
    rows = [(text, f"k{number}", "2026-01-01 00:00:00") for number, text in enumerate(texts.notes(size // 4))]
    with closing(sqlite3.connect(path)) as store, store:
        for insert in [
            "snippets (code, description, created_at) VALUES (?, ?, ?)",
            "conversations (role, content, session_id, created_at) VALUES ('user', ?1, substr(?2, 1, 4), ?3)",
            "human_reviews (file_path, prompt, status, response, chunk_id, created_at, updated_at)"
            " VALUES ('a.Rmd', 'Why?', 'approved', ?1, ?2, ?3, ?3)",
            "review_events (event_type, payload, chunk_id, created_at) VALUES ('action:run', json_quote(?), ?, ?)",
        ]:
            store.executemany(f"INSERT INTO {insert}", rows)


def measured(site, *arguments, output=os.devnull):
    """Seconds, and peak megabytes."""
    start = time.perf_counter()
    with Path(output).open("w") as file:
        process = subprocess.Popen([site.command, *arguments], env=site.environment, stdout=file)
        _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    return time.perf_counter() - start, usage.ru_maxrss * 1024 / 1e6


def run(options):
    results = {}
    for size in [10_000, 100_000]:
        site, store, export = (
            Site(options.folder / str(size)),
            options.folder / f"{size}.sqlite",
            options.folder / "export",
        )
        make_store(store, size)
        site.run("migrate")
        site.run("create_project", "p")
        results[size] = {
            "Import": measured(site, "import_store", store, "--project", "p"),
            "Export": measured(site, "export_project", "p", output=export),
            "Restore": measured(site, "restore_project", export, "--as", "copy"),
        }
    for name, (seconds, megabytes) in results[10_000].items():
        report(f"{name}, 100,000 source rows", results[100_000][name][0], unit="s", target=f"12 × {seconds:.1f} s")
        report(f"{name}, peak memory", results[100_000][name][1], unit="MB", target=f"{megabytes:.0f} MB at 10,000")
