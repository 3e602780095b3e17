import json
import subprocess

import pytest
from django.core.management import CommandError

from projects.models import ImportedRow, Memory
from tests.servers import COMMAND
from tests.transfer.conftest import edit

AISDK = "aisdk/.aisdk/memory.sqlite"


def table(output):
    """Each table's rows, and how many were new, changed, unchanged and skipped."""
    rows = [line.split() for line in output.split("\ntable ")[1].splitlines()[1:]]
    return {row[0]: [int(count) for count in row[1:6]] for row in rows if row[1].isdecimal()}


def snapshot(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("name", ["aisdk", "aisdk-legacy", "forge", "learner"])
def test_a_dry_run_an_import_and_a_second_import_account_for_every_row(stores, load, owner, name):
    before, dry = snapshot(stores), table(load(stores / name, "--dry-run"))
    assert not ImportedRow.objects.exists()
    assert table(load(stores / name)) == dry == {key: [rows, rows, 0, 0, 0] for key, (rows, *_) in dry.items()}
    stats = owner.get("stats/") | {"database_bytes": 0}
    assert table(load(stores / name)) == {key: [rows, 0, 0, rows, 0] for key, (rows, *_) in dry.items()}
    assert owner.get("stats/") | {"database_bytes": 0} == stats
    assert snapshot(stores) == before


def test_aisdk_keeps_fields_times_statuses_and_history(stores, load, owner):
    assert "UTC+02:00" in load(stores / "aisdk")
    stats = owner.get("stats/")
    assert [stats[name] for name in ["snippets", "fixes", "messages", "workflow_nodes", "chunks"]] == [
        25,
        25,
        12,
        9,
        70,
    ]
    snippet = owner.list("snippets/")[0]
    assert (snippet["status"], snippet["tags"], snippet["created_at"]) == (
        "pending",
        ["summary", "base"],
        "2026-09-14T08:10:40Z",
    )
    chunks = {chunk["key"]: chunk for chunk in owner.list("chunks/", kind="output")}
    assert [chunks[f"chunk-{number}"]["status"] for number in ["01", "06", "18", "20"]] == [
        "approved",
        "pending",
        "approved",
        "rejected",
    ]
    first = owner.get(f"chunks/{chunks['chunk-01']['id']}/")
    assert (first["created_at"], first["reviewed_at"]) == ("2026-09-15T19:18:59Z", "2026-09-15T19:20:34Z")
    assert (first["reviewed_by"], first["agent"], first["artifact"]["model"]) == ("import", "", "mock:small")
    assert "imported.saveback:rendered" in owner.actions(first)
    assert owner.list("workflow-nodes/")[0]["result_base64"].startswith("WAo")
    assert owner.get("workflows/resume/", workflow="fuel-report")["nodes"] == ["clean", "fit", "predict", "report"]


def test_a_legacy_store_takes_the_zone_that_it_is_given(stores, load, owner):
    assert "Asia/Tokyo" in load(stores / "aisdk-legacy", "--timezone", "Asia/Tokyo")
    assert owner.list("chunks/")[0]["created_at"] == "2026-02-03T00:30:00Z"


def test_odd_rows_are_reported_and_do_not_stop_the_rest(stores, load, owner):
    edit(
        stores / AISDK,
        f"""
        INSERT INTO review_events VALUES (99, 'gone', 'status:approved', NULL, '2026-09-16 00:00:00');
        INSERT INTO workflow_nodes (workflow_id, node_id, dependencies, updated_at) VALUES
            ('w', 'a,b', '', 'x'), ('w', 'c', 'a,b,lost', '2026-01-01'), ('loop', 'x', 'y', ''), ('loop', 'y', 'x', '');
        UPDATE snippets SET code = 'key <- "{"AK" + "IA" + "ABCD2345" * 2}"' WHERE id = 1;
        UPDATE human_reviews SET uncertainty = '0.3', artifact_json = '{{oops' WHERE id = 1;
    """,
    )
    edit(stores / "learner/learner.sqlite", "UPDATE episodes SET importance = 7 WHERE rowid = 1")
    output = load(stores / "aisdk")
    assert (table(output)["review_events"], table(output)["workflow_nodes"]) == ([37, 36, 0, 0, 1], [13, 12, 0, 0, 1])
    output += load(stores / "learner")
    remarks = [
        "chunk 'gone'",
        "depends on 'lost'",
        "cycle",
        "redacted aws",
        "'0.3' is not known",
        "not JSON",
        "importance 7",
    ]
    assert [remark for remark in remarks if remark not in output] == []
    assert owner.list("workflow-nodes/", node="c")[0]["dependencies"] == ["a,b", "lost"]


def test_changes_at_the_source_are_pending_and_never_override_a_decision(stores, load, owner):
    load(stores / "aisdk", "--approve")
    owner.decide(owner.list("chunks/", key="chunk-03")[0], "reject")
    edit(
        stores / AISDK,
        """
        UPDATE snippets SET code = 'changed()' WHERE id = 1;
        UPDATE human_reviews SET id = 100, final_code = 'changed()' WHERE id = 1;
        UPDATE human_reviews SET status = 'rejected' WHERE id = 2;
        UPDATE human_reviews SET status = 'approved' WHERE id = 3;
    """,
    )
    assert table(load(stores / "aisdk", "--approve"))["human_reviews"] == [20, 0, 3, 17, 0]
    snippet = owner.list("snippets/")[0]
    assert (snippet["status"], snippet["review_status"]) == ("approved", "pending") and "changed" not in snippet["code"]
    assert [chunk["status"] for chunk in owner.list("chunks/", kind="output")[:3]] == ["pending", "pending", "rejected"]


def test_forge_brings_notes_turns_and_state_even_with_a_bom_and_crlf(stores, load, owner, agent):
    folder = stores / "forge/.forge"
    entries = json.loads((folder / "memory.json").read_text())["entries"] + [{"note": "", "timestamp": 1}]
    (folder / "memory.json").write_text(json.dumps({"entries": entries}, indent=1), "utf-8-sig", newline="\r\n")
    with (folder / "FORGE_MEMORY.md").open("a") as file:
        file.write("\n## [SOLUTION] 2026-09-05 10:30\nOnly here.\n- In two lines.\n")
    counts = table(load(stores / "forge", "--timezone", "Europe/Lisbon"))
    assert (counts["memory.json"], counts["FORGE_MEMORY.md"]) == ([16, 15, 0, 0, 1], [1, 1, 0, 0, 0])
    last = owner.list("notes/")[-1]
    assert (last["text"], last["category"], last["created_at"]) == (
        "Only here.\n- In two lines.",
        "solution",
        "2026-09-05T09:30:00Z",
    )
    turns = agent.list("turns/", conversation="forge", context_window=10**6)
    assert (len(turns), turns[1]["build_result"]["status"], turns[-1]["assistant"]) == (8, "error", "")
    assert agent.list("state/", key="builds_completed")[0]["value"] == 2


def test_learners_arrive_whole_and_a_teachers_correction_stands(stores, load, owner):
    load(path := stores / "learner/learner.sqlite")
    stats = owner.get("stats/")
    assert [stats[name] for name in ["learners", "concept_states", "episodes", "sessions", "milestones", "costs"]] == [
        3,
        12,
        18,
        9,
        6,
        18,
    ]
    assert (
        owner.list("learners/", learner="u-mira")[0].items()
        >= {"name": "Mira Oakhollow", "last_session": "s-A1-3"}.items()
    )
    [state] = owner.list("concept-states/", learner="u-mira", concept="fractions")
    expected = {
        "level": "proficient",
        "decay_rate": 0.05,
        "engagement_count": 1,
        "last_engaged": "2026-09-07T09:26:00Z",
    }
    assert state.items() >= expected.items() and state["struggles"][0]["created_at"] == "2026-09-01T09:01:30Z"
    owner.patch(f"episodes/{owner.list('episodes/')[0]['id']}/", {"content": "Corrected."})
    edit(path, """UPDATE episodes SET content = 'Changed.'; UPDATE concept_states SET sources = '["lesson-1","new"]'""")
    assert table(load(path))["episodes"] == [18, 0, 17, 0, 1]
    assert [row["content"] for row in owner.list("episodes/")[:2]] == ["Corrected.", "Changed."]
    assert [entry["value"] for entry in owner.get(f"concept-states/{state['id']}/")["sources"]] == [
        "lesson-1",
        "lesson-2",
        "new",
    ]


@pytest.mark.parametrize("spacing", [("", ""), ("\n", " \r\n"), (" ", "\N{NO-BREAK SPACE}")])
def test_an_instruction_file_becomes_notes_under_their_headings(tmp_path, load, owner, spacing):
    text = "# Rules\n\n## Tests\n\n- Keep them short.\n  - Really.\n- Run them.\n\n"
    text += "Before a release:\n\n1. Tag\n2. Push\n\n"
    ours = "<!-- memory-site:start -->\n- Ours.\n<!-- memory-site:end -->\n"
    (tmp_path / "AGENTS.md").write_text(text.replace(*spacing) + ours, encoding="utf-8")
    load(tmp_path)
    expected = ["Tests: Keep them short.\n  - Really.", "Tests: Run them.", "Tests: Before a release:\n1. Tag\n2. Push"]
    assert [note["text"] for note in owner.list("notes/", status="pending")] == expected


@pytest.mark.parametrize(
    ("file", "damage", "cause"),
    [
        ("forge/.forge/chat_history.json", lambda raw: raw[:300], "chat_history.json: This is not valid JSON"),
        ("forge/.forge/memory.json", lambda raw: b'{"notes": []}', "memory.json has an unknown schema"),
        (AISDK, lambda raw: raw[:50_000], "memory.sqlite is damaged"),
        (AISDK, lambda raw: raw.replace(b"fixed_code", b"other_code"), "fixes has no column fixed_code"),
    ],
)
def test_a_damaged_source_is_refused_by_name_with_nothing_written(stores, load, file, damage, cause):
    (stores / file).write_bytes(damage((stores / file).read_bytes()))
    before = snapshot(stores)
    with pytest.raises(CommandError, match=cause):
        load(stores / file.split("/")[0])
    assert not Memory.objects.exists() and snapshot(stores) == before


def test_a_long_import_lets_reviewers_work_and_can_be_killed_and_run_again(stores, server, owner):
    rows = "WITH RECURSIVE n(i) AS (SELECT 1 UNION SELECT i + 1 FROM n LIMIT 1500)"
    edit(stores / AISDK, f"{rows} INSERT INTO snippets (code, created_at) SELECT 'f(' || i || ')', '2026-01-01' FROM n")
    arguments = ["import_store", stores / "aisdk", "--project", "fleet"]
    api, decided = server.api("fleet", owner.key), 0
    with subprocess.Popen([COMMAND, *arguments], env=server.environment, stdout=subprocess.DEVNULL) as running:
        while decided < 5 and running.poll() is None:
            if chunk := api.post("chunks/next/"):
                decided += bool(api.post(f"chunks/{chunk['id']}/decisions/", {"decision": "approve", "revision": 1}))
        running.kill()
    total, new, _, unchanged, _ = table(server.run(*arguments).stdout)["snippets"]
    assert (decided, new + unchanged, owner.get("stats/")["snippets"]) == (5, total, 1525) and unchanged
