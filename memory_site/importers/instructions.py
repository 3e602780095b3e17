"""An instruction file such as AGENTS.md: each list item or paragraph becomes a note."""

import json
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from textwrap import dedent

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from memory_site.importers.memory import memory_table
from memory_site.importers.rows import Row, Store
from memory_site.lib import limits
from memory_site.lib.errors import Invalid
from memory_site.lib.notes_block import find_block
from projects.models import Category, Kind

NAMES = ["AGENTS.md", "CLAUDE.md", "GEMINI.md", ".cursorrules", ".github/copilot-instructions.md"]


def read_markdown(path: Path) -> str:
    """Without the block that `sync_notes` keeps, whose notes came from here."""
    raw = path.read_bytes()
    try:
        if len(raw) > limits.TEXT:
            raise Invalid(f"It is over {limits.TEXT:,} bytes.")
        start, end = find_block(raw) or (0, 0)
        return (raw[:start] + raw[end:]).decode(json.detect_encoding(raw)).replace("\r\n", "\n").replace("\r", "\n")
    except (UnicodeDecodeError, Invalid) as error:
        raise Invalid(f"{path} cannot be read as a UTF-8 instruction file: {error}") from None


def read_instructions(path: Path) -> Store:
    saved = datetime.fromtimestamp(path.stat().st_mtime, UTC)
    notes = dict(_notes(read_markdown(path)))
    rows = [Row(f"line {line}", text, {"text": text, "category": Category.CONVENTION}) for text, line in notes.items()]
    table = memory_table("instructions", Kind.NOTE, len(rows), rows, lambda row: row.source | {"created_at": saved})
    return Store(f"{path}: an instruction file", [table])


def _notes(text: str) -> Iterator[tuple[str, int]]:
    """Each note, under the heading that gives it its meaning, and its line."""
    lines, heading = text.split("\n"), ""
    notes: list[list[str]] = []
    starts: list[int] = []
    for node in SyntaxTreeNode(MarkdownIt().enable("table").parse(text)).children:
        if node.type == "heading":
            heading = node.children[0].content.rstrip(":")
            notes.append([])
            starts.append(0)
        # Code, and whatever a colon introduces, make no sense apart from the sentence before.
        continues = (
            notes and notes[-1] and (notes[-1][-1].rstrip("*_").endswith(":") or node.type in ("fence", "code_block"))
        )
        for part in (
            [] if node.type in ("heading", "hr") else node.children if "list" in node.type and not continues else [node]
        ):
            first, last = part.map or (0, 0)
            source = dedent("\n".join(lines[first:last])).strip()
            if continues:
                notes[-1].append(source)
            else:
                source = source.split(maxsplit=1)[-1] if part.type == "list_item" else source
                notes.append([f"{heading}:{chr(10) if part.type == 'fence' else ' '}{source}" if heading else source])
                starts.append(first + 1)
    return (("\n".join(note), start) for note, start in zip(notes, starts, strict=True) if note)
