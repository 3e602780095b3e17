"""Runs a client command: a module with a docstring, `add_arguments` and `handle`."""

import sys
from argparse import ArgumentParser
from types import ModuleType

from memory_site.client import Memory, MemorySiteError, Unreachable
from memory_site.client.config import find_config
from memory_site.lib.errors import Refusal
from memory_site.lib.home import home_path, last_address

HOOK_SECONDS = 5
# Coding agents take status 2 from a hook as an order to block, and erase the user's prompt.
HOOKS = {"context", "recall", "remember"}


def run(name: str, command: ModuleType, arguments: list[str]) -> int:
    try:
        status = _run(name, command, arguments)
    except SystemExit as stop:  # argparse exits with 2
        status = int(stop.code or 0)
    return min(status, 1) if name in HOOKS else status


def _run(name: str, command: ModuleType, arguments: list[str]) -> int:
    parser = ArgumentParser(prog=f"memory-site {name}", description=command.__doc__)
    command.add_arguments(parser)
    options = vars(parser.parse_args(arguments))
    try:
        return command.handle(**options) or 0
    except (MemorySiteError, Refusal, OSError) as error:
        print(f"memory-site {name}: {error}", file=sys.stderr)
        return 2 if isinstance(error, Unreachable) else 1
    except UnicodeError as error:
        print(f"memory-site {name}: The text is not UTF-8: {error}", file=sys.stderr)
        return 1


def for_a_hook() -> Memory:
    """Return a client that never loads Django and gives up soon, so a shell hook is not held up."""
    url = "" if find_config().url else last_address(home_path())
    return Memory(url, timeout=HOOK_SECONDS, retries=0, as_agent=True)
