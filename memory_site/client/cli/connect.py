"""Connect coding agents in this repository to a project. The key is kept outside the repository."""

import json
import os
import shutil
import subprocess
import sys
import tomllib
from argparse import ArgumentParser
from collections.abc import Mapping
from getpass import getpass
from pathlib import Path

from memory_site.client import Memory
from memory_site.client.config import REPOSITORY_FILE, Config, keys_file, repository_root, save_key
from memory_site.client.setups import NAME, TOOLS, Tool
from memory_site.lib.errors import Invalid
from memory_site.lib.files import write_atomically
from memory_site.lib.home import home_path, last_address


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("project", metavar="SLUG")
    parser.add_argument("--agent", default="coding-agent", help="the name of the new key's agent")
    parser.add_argument("--url", help="a site on another machine; you are asked for an agent's key")
    parser.add_argument("--for", action="append", choices=TOOLS, dest="tools", help="repeatable (default: all)")


def handle(project: str, agent: str, url: str | None, tools: list[str] | None) -> None:
    root, command = repository_root(Path.cwd()) or Path.cwd(), str(Path(sys.executable).with_name(NAME))
    address = (url or os.environ.get("MEMORY_SITE_URL") or last_address(home_path())).rstrip("/")
    files = {root / REPOSITORY_FILE: f"url = {json.dumps(address)}\nproject = {json.dumps(project)}\n"}
    for tool in (TOOLS[name] for name in tools or TOOLS):
        server = tool.over_stdio(NAME if shutil.which(NAME) else command, address, project)
        files[root / tool.file] = _with_server(root / tool.file, tool, server)
    save_key(Config(address, project, _given_key(address, project) if url else _new_key(command, project, agent)))
    for path, text in files.items():
        write_atomically(path, text.encode())
        print(f"Wrote {path.relative_to(root)}")
    print(f"These can be committed. The key is in {keys_file()}. Restart your agent to load the tools.")


def _new_key(command: str, project: str, agent: str) -> str:
    made = subprocess.run(
        [command, "create_key", f"--agent={agent}", "--", project], capture_output=True, encoding="utf-8"
    )
    if made.returncode:
        raise Invalid(made.stderr.strip().removeprefix("CommandError: "))
    return made.stdout.strip()


def _given_key(url: str, project: str) -> str:
    key = os.environ.get("MEMORY_SITE_KEY") or getpass("An agent's key: ").strip()
    Memory(url, key, project, retries=0).api.get("")  # refuses a wrong key before anything is saved
    return key


def _with_server(path: Path, tool: Tool, server: Mapping[str, object]) -> str:
    """Return the file's new text, with whatever else it configures kept."""
    text = path.read_text("utf-8-sig") if path.exists() else ""
    try:
        if tool.variable:
            settings = json.loads(text.strip() or "{}")
            settings.setdefault("mcpServers", {})[NAME] = server
            return json.dumps(settings, indent=2, ensure_ascii=False) + "\n"
        existing = tomllib.loads(text).get("mcp_servers", {}).get(NAME)
    except (ValueError, AttributeError, TypeError) as error:
        raise Invalid(f"{path} cannot be read, so nothing was changed: {error}") from None
    if existing not in (None, server):
        raise Invalid(f"{path} has other settings under [mcp_servers.{NAME}]. Remove them, then connect again.")
    return text if existing else f"{text}\n{tool.text(server)}".lstrip("\n")
