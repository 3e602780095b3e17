"""Peers live in environments of their own, never among the project's dependencies."""

import subprocess
import sys


def environment(folder, *requirements):
    """Install the requirements once, and give the environment's bin folder."""
    folder = folder.resolve()
    if not (folder / "installed").exists():
        print(f"Installing {' '.join(requirements)} into {folder}", file=sys.stderr)
        subprocess.run([sys.executable, "-m", "venv", "--clear", folder], check=True)
        subprocess.run([folder / "bin/pip", "install", "--quiet", *requirements], check=True)
        (folder / "installed").touch()
    return folder / "bin"


def installed_megabytes(folder):
    """Without bytecode, which some installers write and others do not."""
    files = (path for path in folder.rglob("*") if path.is_file() and not path.is_symlink())
    return sum(path.stat().st_size for path in files if path.suffix != ".pyc") / 1e6


def conda_environment(folder, *packages):
    """For what only conda-forge has. It needs micromamba."""
    folder = folder.resolve()
    if not (folder / "conda-meta").exists():
        subprocess.run(["micromamba", "create", "-q", "-y", "-p", folder, "-c", "conda-forge", *packages], check=True)
    return folder
