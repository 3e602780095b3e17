"""How each chunk of a document stands with its review. The three document commands share it."""

import sys
from argparse import ArgumentParser
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from memory_site.client import Memory, errors
from memory_site.client.documents.files import Document, documents_under
from memory_site.client.documents.record import Found
from memory_site.client.types import Row
from memory_site.lib.errors import Invalid

SAVED, EMPTY, UNSAVED = "saved", "empty", "approved but not saved back"
EDITED, NEW_PROMPT = "edited after approval", "its prompt changed after approval"
WITHDRAWN = "its approval was taken away"
PASSING = (SAVED, EMPTY)


@dataclass
class ChunkCheck:
    document: Document
    chunk: Found
    review: Row | None  # None when the site was not asked

    @property
    def state(self) -> str:
        chunk, review = self.chunk, self.review
        if not chunk.saved and not chunk.prompt:
            return EMPTY
        if review and any(map(self._holds, review["approvals"])):
            return SAVED
        if chunk.is_edited:
            return EDITED
        if review is None:
            return NEW_PROMPT if chunk.has_new_prompt else SAVED if chunk.saved else "not saved back"
        if review["approvals"]:
            held = chunk.saved.revision if chunk.saved and not chunk.has_new_prompt else 0
            return UNSAVED if review["approvals"][0]["revision"] >= held else WITHDRAWN
        if review["approved_another_prompt"] or chunk.has_new_prompt:
            return NEW_PROMPT
        return "revoked" if review["status"] == "revoked" else f"unapproved ({review['status'].replace('_', ' ')})"

    def say(self, words: str) -> None:
        name = self.chunk.label or " ".join(self.chunk.prompt.split())[:40]
        print(f"{self.document.path}:{self.chunk.line}: {name!r}: {words}")

    def _holds(self, approval: Row) -> bool:
        with suppress(Invalid):
            held, approved = self.chunk.saved, self.document.as_saved(self.chunk, approval)
            return held is not None and (held.language, held.body) == (approved.language, approved.body)
        return False


def check_chunks(document: Document, memory: Memory | None, *, register: bool = False) -> list[ChunkCheck]:
    asked = [chunk for chunk in document.chunks if chunk.prompt]
    reviews = {}
    if memory and asked:
        chunks = [
            {"label": chunk.label, "prompt": chunk.prompt, "digest": chunk.saved.digest if chunk.saved else ""}
            for chunk in asked
        ]
        path = "documents/scan/" if register else "documents/check/"
        answer = memory.api.post(path, {"file_path": document.address, "chunks": chunks})
        reviews = {chunk.span: review for chunk, review in zip(asked, answer["chunks"], strict=True)}
    return [ChunkCheck(document, chunk, reviews.get(chunk.span)) for chunk in document.chunks]


def add_paths(parser: ArgumentParser) -> None:
    parser.add_argument("paths", nargs="*", type=Path, default=[Path()], help="files or folders (default: this one)")


def each_document(paths: list[Path], visit: Callable[[Document], int]) -> int:
    """Process each document, and return the exit status. One bad file does not stop the rest."""
    faults = documents = chunks = 0
    for path in documents_under(paths):
        try:
            faults += visit(document := Document(path))
            documents, chunks = documents + 1, chunks + len(document.chunks)
        except (Invalid, errors.Invalid, OSError) as error:
            print(f"{path}: {error}", file=sys.stderr)
            faults += 1
    print(f"Documents: {documents}. AI chunks: {chunks}. Problems: {faults}.")
    return int(faults > 0)
