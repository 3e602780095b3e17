"""The data folder and the secret key kept in it."""

import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path

import platformdirs

DATABASE, SECRET_KEY = "memory.sqlite3", "secret_key"


def home_path() -> Path:
    chosen = os.environ.get("MEMORY_SITE_HOME") or platformdirs.user_data_dir("memory-site")
    return Path(chosen).expanduser().resolve()


def home_folder() -> Path:
    home = home_path()
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    return home


def secret_key(home: Path) -> str:
    path = home / SECRET_KEY
    if not path.exists():
        # Linking a finished file means processes that start together agree on one whole key.
        with tempfile.NamedTemporaryFile("w", dir=home) as draft, suppress(FileExistsError):
            draft.write(secrets.token_urlsafe(50))
            draft.flush()
            os.fsync(draft.fileno())
            os.link(draft.name, path)
    return path.read_text().strip()


def database_file(home: Path) -> Path:
    """Return the database's path, creating the file private, as SQLite gives side files the same permissions."""
    path = home / DATABASE
    if not path.exists():
        path.touch(mode=0o600)
    return path


def last_address(home: Path) -> str:
    """Return where `serve` last listened, for the links that other commands print."""
    path = home / "address"
    return path.read_text() if path.exists() else "http://127.0.0.1:8000"


def remember_address(home: Path, url: str) -> None:
    (home / "address").write_text(url)
