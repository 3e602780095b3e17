"""Keep the approved notes in a marked block of a file such as AGENTS.md. No other byte changes."""

from argparse import ArgumentParser
from pathlib import Path

from memory_site.client.local import remote_or_local
from memory_site.lib.errors import Invalid
from memory_site.lib.files import write_atomically
from memory_site.lib.notes_block import with_block


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path)


def handle(file: Path) -> None:
    notes = remote_or_local(as_agent=True, retries=1).api.get("markdown/", level=2)
    before = file.read_bytes() if file.exists() else b""
    if b"\0" in before:
        raise Invalid(f"{file} is not UTF-8 text. Save it as UTF-8 first.")
    if (after := with_block(before, notes)) != before:
        write_atomically(file, after)
    print(f"{file} is {'updated' if after != before else 'up to date'}.")
