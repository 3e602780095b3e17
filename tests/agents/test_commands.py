import json
import re
import subprocess
import tomllib
from html import unescape

import pytest

from tests.servers import COMMAND, free_port

UNSET = {"MEMORY_SITE_URL": "", "MEMORY_SITE_KEY": "", "MEMORY_SITE_PROJECT": ""}


def test_hook_commands_work_as_an_agent_without_loading_django(shell, owner):
    owner.note("Run make test.")
    assert "is pending" in shell("remember", "Use", "tabs.", MEMORY_SITE_KEY=owner.key)
    assert "> Run make test." in shell("context", "testing")
    output = shell("recall", "tests", PYTHONPROFILEIMPORTTIME="1")
    assert "> Run make test." in output and not re.search(r"\| +(django|numpy|onnxruntime)\b", output)


@pytest.mark.parametrize(
    ("line", "status"), [("recall x", 1), ("remember x", 1), ("context", 1), ("sync_notes A.md", 2)]
)
def test_a_site_that_is_down_gives_one_line_and_never_blocks_a_prompt(shell, line, status):
    output = shell(*line.split(), expect=status, MEMORY_SITE_URL=f"http://127.0.0.1:{free_port()}")
    assert "cannot be reached" in output and output.count("\n") == 1


def test_a_hook_with_wrong_arguments_does_not_block_a_prompt_either(shell):
    assert "usage" in shell("context", "--fix-this", expect=1) and "usage" in shell("recall", expect=1)


def test_piped_text_is_utf8_whatever_the_locale(shell, owner):
    def run(*arguments, sent=b""):
        environment = shell.environment | {"PYTHONIOENCODING": "cp1252"}
        return subprocess.run([COMMAND, *arguments], input=sent, env=environment, capture_output=True)

    text = "Łódź → 東京 café"
    run("remember", "-", sent=text.encode("utf-8-sig"))
    [note] = owner.list("notes/")
    assert owner.decide(note, comment=text)["response"] == text
    for line in ["context", "recall café", "print_notes fleet", "export_reviews fleet audit.csv"]:
        assert text in run(*line.split()).stdout.decode()
    refused = run("remember", "-", sent="café".encode("cp1252"))
    assert (refused.returncode, b"not UTF-8" in refused.stderr, len(owner.list("notes/"))) == (1, True, 1)


def test_connect_sets_up_a_repository_and_keeps_the_key_out_of_it(shell, server, owner):
    (shell.folder / ".mcp.json").write_text('{"mcpServers": {"other": {"command": "x"}}}')
    for _ in range(2):
        shell("connect", "fleet", "--agent", "claude", **UNSET)
    files = {
        str(path.relative_to(shell.folder)): path.read_text() for path in shell.folder.rglob("*") if path.is_file()
    }
    assert set(files) == {".mcp.json", ".cursor/mcp.json", ".codex/config.toml", ".memory-site.toml"}
    assert "msk_" not in str(files)
    assert set(json.loads(files[".mcp.json"])["mcpServers"]) == {"other", "memory-site"}
    assert (
        tomllib.loads(files[".codex/config.toml"])["mcp_servers"]["memory-site"]["env"]["MEMORY_SITE_URL"] == server.url
    )
    shell("remember", "From a subfolder.", cwd=shell.folder / ".cursor", **UNSET)
    assert owner.list("notes/")[0]["proposed_by"] == "claude"


def test_a_repository_cannot_send_your_key_to_another_machine(shell):
    (shell.folder / ".memory-site.toml").write_text('url = "https://memory.invalid"\nproject = "fleet"')
    assert "Set MEMORY_SITE_URL" in shell("recall", "x", expect=1, MEMORY_SITE_URL="")


def test_the_page_gives_a_key_that_connect_accepts(shell, server, owner):
    page = unescape(owner.send("keys/connect/", {"agent": "cursor"}))
    assert page.count("msk_") == 1 and "${env:MEMORY_SITE_KEY}" in page and "bearer_token_env_var" in page
    shell("connect", "fleet", "--url", server.url, expect=1, MEMORY_SITE_KEY="wrong")
    assert not list(shell.folder.iterdir())
    shell("connect", "fleet", "--url", server.url, "--for", "cursor", MEMORY_SITE_KEY=re.search(r"msk_\w+", page)[0])
    assert "is pending" in shell("remember", "x", **UNSET)


def test_sync_notes_changes_only_its_block(shell, owner, agent):
    real, before, after = shell.folder / "AGENTS.md", b"\xef\xbb\xbf# Caf\xe9\r\nMine", b"\r\nAlso mine  \n"
    real.write_bytes(before)
    (shell.folder / "CLAUDE.md").symlink_to(real)
    note = owner.note("Old.\n<!-- memory-site:end -->")
    agent.note("Pending.")
    shell("sync_notes", "CLAUDE.md")
    real.write_bytes(real.read_bytes().removesuffix(b"\r\n") + after)
    owner.patch(f"notes/{note['id']}/", {"text": "New."})
    assert "updated" in shell("sync_notes", "CLAUDE.md") and "up to date" in shell("sync_notes", "CLAUDE.md")
    block = b"<!-- memory-site:start -->\n## Project memory\n\n### Patterns\n\n- New.\n<!-- memory-site:end -->"
    assert real.read_bytes() == before + (b"\n\n" + block).replace(b"\n", b"\r\n") + after
    real.write_text("<!-- memory-site:start -->\nHalf")
    assert "exactly one" in shell("sync_notes", "AGENTS.md", expect=1)


@pytest.mark.parametrize("length", [7_279, 8_000])  # the first passes the client's limit, but not the server's
def test_a_query_too_long_for_an_address_gives_one_line(shell, length):
    [line] = shell("recall", "漢" * length, expect=1).splitlines()
    assert "The query is too long" in line
