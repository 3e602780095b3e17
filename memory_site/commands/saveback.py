"""Replace each approved AI chunk with its approved code. No other byte changes."""

import difflib
from argparse import ArgumentParser
from pathlib import Path

from memory_site.client import Forbidden, Memory
from memory_site.client.local import remote_or_local
from memory_site.documents.files import Document
from memory_site.documents.standing import (
    EDITED,
    NEW_PROMPT,
    SAVED,
    WITHDRAWN,
    Standing,
    add_paths,
    each_document,
    standings,
)
from memory_site.lib.errors import Invalid
from memory_site.lib.files import write_atomically


def add_arguments(parser: ArgumentParser) -> None:
    add_paths(parser)
    parser.add_argument("--diff", action="store_true", help="show the changes instead of making them")


def handle(paths: list[Path], diff: bool) -> int:
    memory = remote_or_local()
    return each_document(paths, lambda document: _save(document, memory, diff))


def _save(document: Document, memory: Memory, diff: bool) -> int:
    changes, refused = [], 0
    for standing in standings(document, memory):
        try:
            if text := _new_text(standing):
                changes.append((standing, text))
            elif standing.state != SAVED:
                standing.say(f"left alone: {standing.state}")
        except Invalid as refusal:
            standing.say(f"refused: {refusal}")
            refused += 1
    after = document.with_replaced([(standing.chunk, text) for standing, text in changes])
    if changes and diff:
        old, new = (raw.decode().splitlines() for raw in (document.raw, after))
        print(*difflib.unified_diff(old, new, str(document.path), str(document.path), lineterm=""), sep="\n")
    elif changes:
        if document.path.read_bytes() != document.raw:
            raise Invalid("It changed while it was being read. Run this again.")
        write_atomically(document.path, after)
        for standing, _ in changes:
            standing.say("saved")
        if ids := [standing.review["id"] for standing, _ in changes if standing.review and standing.review["id"]]:
            try:
                memory.api.post("savebacks/", {"chunks": ids, "source_path": document.address, "status": "saved"})
            except Forbidden as refusal:
                print(f"{document.path} is saved, but the site did not record it. {refusal}")
    return refused


def _new_text(standing: Standing) -> str | None:
    if standing.state in (EDITED, NEW_PROMPT, WITHDRAWN):
        raise Invalid(standing.state)
    if not standing.review or not standing.review["approvals"]:
        return None
    saved = standing.document.as_saved(standing.chunk, standing.review["approvals"][0])
    return None if saved == standing.chunk.saved else standing.document.replacement(standing.chunk, saved)
