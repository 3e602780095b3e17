"""Propose a note. It always acts as an agent, so a person must approve it."""

import sys
from argparse import ArgumentParser

from memory_site.client.cli.base import for_a_hook


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("text", nargs="+", help="the note, or - to read it from standard input")
    parser.add_argument("--category")


def handle(text: list[str], category: str | None) -> None:
    note = for_a_hook().remember(sys.stdin.read().strip() if text == ["-"] else " ".join(text), category=category)
    print(f"Note {note['id']} is {note['status']}. {note['reason']}".strip())
    if note["redacted"]:
        print(f"Redacted: {', '.join(note['redacted'])}.")
    for similar in note["similar"]:
        print(f"It is like note {similar['id']}, which is {similar['status']}.")
