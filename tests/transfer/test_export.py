import json
import re
import subprocess
from pathlib import Path

import pytest
from django.apps import apps
from django.core.management import CommandError
from django.db import connection

from memory_site.server.sample import create_sample_project
from memory_site.transfer.format import TABLES, fields_of, sealed
from projects.models import Project
from tests.cast import Person
from tests.servers import COMMAND, Server
from tests.site.routes import make_rows


def without_ids(export):
    """Each row, with every id replaced by its place in its table."""
    places, rows = {}, []
    for record in map(json.loads, export.splitlines()[1:-1]):
        rows.append((record["table"], record["row"]))
        places[record["table"], record["row"].get("id")] = len(rows)
    for table, row in rows:
        for field in (field for field in fields_of(table) if field.is_relation or field.primary_key):
            row[field.name] = places.get(
                (field.related_model._meta.label_lower if field.is_relation else table, row[field.name])
            )
        if table == "projects.importedrow":
            row["target"] = places.get((row["table"], row["target"]))
    return rows


@pytest.fixture
def exported(owner, agent, stores, load, command, tmp_path):
    rows = make_rows(owner, agent)
    agent.post(f"fixes/{rows['fix']}/reports/", {"worked": True})
    owner.post(f"chunks/{owner.decide(agent.submit('kept', final_code='1'))['id']}/promote/", {"kind": "snippet"})
    owner.note("Replaces é\u2028.", supersedes=rows["note"])
    owner.post(f"concepts/{rows['concept']}/merge/", {"into": "share"})
    owner.decide(agent.submit("undone"), "reject", comment="No.")
    owner.delete(f"snippets/{rows['snippet']}/")
    for name in ["aisdk", "learner"]:
        load(stores / name)
    owner.patch("", {"quorum": 2})
    owner.decide(agent.submit("endorsed"))
    owner.patch("", {"quorum": 1})
    (tmp_path / "fleet.jsonl").write_text(command("export_project", "fleet"))
    return tmp_path / "fleet.jsonl"


def test_every_table_is_exported_but_for_access_and_receipts():
    ours = {model._meta.label_lower for model in apps.get_models() if not model._meta.proxy}
    ours = {name for name in ours if name.split(".")[0] in ("projects", "reviews", "learners")}
    assert ours - set(TABLES) == {
        "projects.project",
        "projects.member",
        "projects.key",
        "projects.receipt",
        "projects.tally",
    }


def test_a_restored_project_is_the_same_and_goes_on_working(exported, owner, command, stores):
    text = exported.read_text()
    assert {table for table, _ in without_ids(text)} == set(TABLES)
    assert owner.key not in text and "pbkdf2" not in text
    exported.write_text(text, "utf-8-sig", newline="\r\n")
    assert "olga (owner)" in command("restore_project", exported, "--as", "copy")
    assert without_ids(command("export_project", "copy")) == without_ids(text)
    copy = Person(Project.objects.get(slug="copy"), "olga", "owner")
    assert copy.found("replaces") == owner.found("replaces") != []
    copy.decide(copy.post("chunks/next/"))
    assert re.search(r"snippets +25 +0 +0 +25", command("import_store", stores / "aisdk", "--project", "copy"))
    with pytest.raises(CommandError, match="exists already"):
        command("restore_project", exported)


def test_an_export_crosses_to_sqlite_and_back(exported, command, tmp_path):
    """On PostgreSQL, this is a round trip between the two databases."""
    other = Server(tmp_path / "other")
    other.run("migrate")
    other.run("restore_project", exported)
    (back := tmp_path / "back.jsonl").write_text(other.run("export_project", "fleet").stdout)
    command("restore_project", back, "--as", "back")
    assert without_ids(command("export_project", "back")) == without_ids(exported.read_text())


def resealed(text, old, new):
    return "\n".join(sealed(json.loads(line.replace(old, new)) for line in text.splitlines()[:-1]))


def test_a_label_that_outgrew_its_column_is_restored_where_it_can_be_stored(agent, command, tmp_path):
    agent.submit(label="mean")
    long = "x" * 201
    (file := tmp_path / "old.jsonl").write_text(
        resealed(command("export_project", "fleet"), '"label":"mean"', f'"label":"{long}"')
    )
    if connection.vendor == "sqlite":
        command("restore_project", file, "--as", "copy")
        assert Project.objects.get(slug="copy").chunks.get().label == long
    else:
        with pytest.raises(CommandError, match="too long"):
            command("restore_project", file, "--as", "copy")


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda text: text[: len(text) // 2], "cut short at line"),
        (lambda text: "\n".join(text.splitlines()[:-1]), "last line is missing"),
        (lambda text: text.replace("UTC", "GMT"), "checksum"),
        (lambda text: "{}", "not an export"),
        (lambda text: text.replace('"version":1', '"version":9', 1), "version 9"),
        (lambda text: resealed(text, "Europe/Lisbon", "Europe/Madrid"), "does not verify"),
        (lambda text: resealed(text, '"kind":"fix"', '"kind":"poem"'), "does not fit"),
        (lambda text: resealed(text, '"pinned":', '"colour":1,"pinned":'), "does not know `colour`"),
    ],
)
def test_a_damaged_export_is_refused_with_nothing_written(project, command, tmp_path, damage, cause):
    create_sample_project()
    (file := tmp_path / "sample.jsonl").write_text(damage(command("export_project", "sample")))
    with pytest.raises(CommandError, match=cause):
        command("restore_project", file, "--as", "copy")
    assert Project.objects.count() == 2


def test_a_backup_of_a_live_home_is_a_home(server, owner, tmp_path):
    owner.note("Kept.")
    result = server.run("backup", tmp_path / "copy", check=False)
    if connection.vendor == "postgresql":
        assert "pg_dump" in result.stderr
    else:
        copy = Server(tmp_path / "copy")
        assert "Kept." in copy.run("print_notes", "fleet").stdout and "verify" in copy.run("verify_audit").stdout
        assert "exists" in server.run("backup", tmp_path / "copy", check=False).stderr


def test_a_killed_restore_leaves_nothing_and_a_running_one_is_left_alone(project, tmp_path):
    site = Server(tmp_path / "home")
    site.run("migrate")
    export = Path(__file__).parents[1] / "data/released/0.1.0/sqlite/fleet.jsonl"
    script = f"""
import pathlib, sys
from memory_site.transfer import restore
restore.verify = lambda project: (print("waiting", flush=True), sys.stdin.read())
restore.restore_project(pathlib.Path({str(export)!r}), None, lambda *progress: None)
"""

    def notes():
        site.run("migrate")
        return int(site.run("shell", "-v0", "-c", "print(Memory.objects.count())").stdout)

    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([COMMAND, "shell", "-v0", "-c", script], env=site.environment, **pipes) as restoring:
        assert restoring.stdout.readline() == b"waiting\n" and notes() > 0
        restoring.kill()
    assert notes() == 0 and not list(site.home.glob("*.lock"))
