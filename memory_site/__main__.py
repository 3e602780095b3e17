"""The `memory-site` command. Client commands start without Django; the rest are Django's."""

import io
import os
import sys
from importlib import import_module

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
    _use_utf8_in_pipes()
    name = sys.argv[1] if sys.argv[1:] else "help"
    if name in CLIENT_COMMANDS:
        from memory_site.client.cli.base import run

        sys.exit(run(name, import_module(f"memory_site.client.cli.{name}"), sys.argv[2:]))

    os.environ["DJANGO_SETTINGS_MODULE"] = "memory_site.settings"
    from django.core.management import execute_from_command_line

    execute_from_command_line(["memory-site", *sys.argv[1:]])
    if name in ("help", "--help", "-h") and not sys.argv[2:]:
        print("\n[client]", *CLIENT_COMMANDS, sep="\n    ")


def _use_utf8_in_pipes() -> None:
    """Use UTF-8 in pipes, as agents and files do, whatever the locale says. A terminal keeps its own encoding."""
    for stream, encoding, errors in [
        (sys.stdin, "utf-8-sig", "strict"),
        (sys.stdout, "utf-8", "backslashreplace"),
        (sys.stderr, "utf-8", "backslashreplace"),
    ]:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=None if stream.isatty() else encoding, errors=errors)


if __name__ == "__main__":
    main()
