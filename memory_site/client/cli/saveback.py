"""Replace each approved AI chunk with its approved code. No other byte changes."""

import difflib
from argparse import ArgumentParser
from pathlib import Path

from memory_site.client import Forbidden, Memory
from memory_site.client.documents.checks import (
    EDITED,
    NEW_PROMPT,
    SAVED,
    WITHDRAWN,
    ChunkCheck,
    add_paths,
    check_chunks,
    each_document,
)
from memory_site.client.documents.files import Document
from memory_site.client.local import remote_or_local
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
    for check in check_chunks(document, memory):
        try:
            if text := _new_text(check):
                changes.append((check, text))
            elif check.state != SAVED:
                check.say(f"left alone: {check.state}")
        except Invalid as refusal:
            check.say(f"refused: {refusal}")
            refused += 1
    after = document.with_replaced([(check.chunk, text) for check, text in changes])
    if changes and diff:
        old, new = (raw.decode().splitlines() for raw in (document.raw, after))
        print(*difflib.unified_diff(old, new, str(document.path), str(document.path), lineterm=""), sep="\n")
    elif changes:
        if document.path.read_bytes() != document.raw:
            raise Invalid("It changed while it was being read. Run this again.")
        write_atomically(document.path, after)
        for check, _ in changes:
            check.say("saved")
        if ids := [check.review["id"] for check, _ in changes if check.review and check.review["id"]]:
            try:
                memory.api.post("savebacks/", {"chunks": ids, "source_path": document.address, "status": "saved"})
            except Forbidden as refusal:
                print(f"{document.path} is saved, but the site did not record it. {refusal}")
    return refused


def _new_text(check: ChunkCheck) -> str | None:
    if check.state in (EDITED, NEW_PROMPT, WITHDRAWN):
        raise Invalid(check.state)
    if not check.review or not check.review["approvals"]:
        return None
    saved = check.document.as_saved(check.chunk, check.review["approvals"][0])
    return None if saved == check.chunk.saved else check.document.replacement(check.chunk, saved)
