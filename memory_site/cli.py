"""The `memory-site` command. Client commands start without Django; the rest are Django's."""

import os
import sys
from importlib import import_module

from memory_site.lib.garbage import collect_rarely

CLIENT_COMMANDS = [
    "connect",
    "context",
    "mcp",
    "recall",
    "remember",
    "sync_notes",
    "scan_docs",
    "saveback",
    "check_docs",
]


def main() -> None:
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    name = sys.argv[1] if sys.argv[1:] else "help"
    if name in CLIENT_COMMANDS:
        from memory_site.commands.base import run

        sys.exit(run(name, import_module(f"memory_site.commands.{name}"), sys.argv[2:]))

    collect_rarely()
    os.environ["DJANGO_SETTINGS_MODULE"] = "memory_site.settings"
    from django.core.management import execute_from_command_line

    execute_from_command_line(["memory-site", *sys.argv[1:]])
    if name in ("help", "--help", "-h") and not sys.argv[2:]:
        print("\n[client]", *CLIENT_COMMANDS, sep="\n    ")
