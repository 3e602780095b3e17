"""Where a client finds its site, project and key."""

import json
import os
import tomllib
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

import platformdirs

from memory_site.client.errors import NotConfigured
from memory_site.lib.files import write_atomically

REPOSITORY_FILE = ".memory-site.toml"


@dataclass(frozen=True)
class Config:
    url: str
    project: str
    key: str


def repository_root(start: Path) -> Path | None:
    """Return the nearest folder with the repository file, or else the top of the git checkout."""
    folders = [start, *start.parents]
    return next((each for name in (REPOSITORY_FILE, ".git") for each in folders if (each / name).exists()), None)


def find_config(url: str = "", project: str = "", key: str = "") -> Config:
    """Find the settings: in the arguments, then the environment, the repository's file and the user's saved keys."""
    path = (repository_root(Path.cwd()) or Path.cwd()) / REPOSITORY_FILE
    try:
        file = tomllib.loads(path.read_text("utf-8-sig")) if path.exists() else {}
    except ValueError as error:
        raise NotConfigured(f"{path} cannot be read: {error}") from None
    chosen = url or os.environ.get("MEMORY_SITE_URL", "")
    url = (chosen or str(file.get("url", ""))).rstrip("/")
    project = project or os.environ.get("MEMORY_SITE_PROJECT") or str(file.get("project", ""))
    if not project:
        raise NotConfigured("No project is set. Run `memory-site connect`, or set MEMORY_SITE_PROJECT.")
    # A cloned repository could name any address, so it cannot direct your key off this machine.
    if chosen or urlsplit(url).hostname in (None, "localhost", "127.0.0.1", "::1"):
        key = key or os.environ.get("MEMORY_SITE_KEY", "")
    return Config(url, project, (key or _saved_keys().get(f"{url} {project}", "")).strip())


def keys_file() -> Path:
    return platformdirs.user_config_path("memory-site") / "keys.json"


def save_key(config: Config) -> None:
    keys = _saved_keys() | {f"{config.url} {config.project}": config.key}
    write_atomically(keys_file(), json.dumps(keys, indent=2).encode(), mode=0o600)


def _saved_keys() -> dict[str, str]:
    return json.loads(keys_file().read_bytes()) if keys_file().exists() else {}
