"""An instruction file such as AGENTS.md: each list item or paragraph becomes a note."""

import json
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from textwrap import dedent

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from memory_site.lib import limits
from memory_site.lib.errors import Invalid
from memory_site.lib.notes_block import find_block
from memory_site.transfer.importers.memory import memory_table
from memory_site.transfer.importers.rows import Row, Store
from projects.models import Category, Kind

NAMES = ["AGENTS.md", "CLAUDE.md", "GEMINI.md", ".cursorrules", ".github/copilot-instructions.md"]


def read_markdown(path: Path) -> str:
    """Read a Markdown file, leaving out the block that `sync_notes` keeps, whose notes came from here."""
    raw = path.read_bytes()
    try:
        if len(raw) > limits.MAX_TEXT_LENGTH:
            raise Invalid(f"It is over {limits.MAX_TEXT_LENGTH:,} bytes.")
        start, end = find_block(raw) or (0, 0)
        return plainly_spaced((raw[:start] + raw[end:]).decode(json.detect_encoding(raw)))
    except (UnicodeDecodeError, Invalid) as error:
        raise Invalid(f"{path} cannot be read as a UTF-8 instruction file: {error}") from None


def plainly_spaced(text: str) -> str:
    """Normalize spaces that nobody sees, as they change what Markdown takes for an item or a heading."""
    return "".join(line.rstrip() + "\n" for line in text.replace("\N{NO-BREAK SPACE}", " ").splitlines())


def read_instructions(path: Path) -> Store:
    saved = datetime.fromtimestamp(path.stat().st_mtime, UTC)
    notes = dict(_notes(read_markdown(path)))
    rows = [Row(f"line {line}", text, {"text": text, "category": Category.CONVENTION}) for text, line in notes.items()]
    table = memory_table("instructions", Kind.NOTE, len(rows), rows, lambda row: row.source | {"created_at": saved})
    return Store(f"{path}: an instruction file", [table])


def _notes(text: str) -> Iterator[tuple[str, int]]:
    """Yield each note, under the heading that gives it its meaning, and its line."""
    lines, heading = text.split("\n"), ""
    notes: list[tuple[list[str], int]] = []
    last: list[str] = []  # the blocks of the latest note under this heading

    def source_of(node: SyntaxTreeNode) -> str:
        return dedent("\n".join(lines[slice(*node.map or (0, 0))])).strip()

    for node in SyntaxTreeNode(MarkdownIt().enable("table").parse(text)).children:
        if node.type == "heading":
            heading, last = node.children[0].content.rstrip(":"), []
        elif node.type == "hr":
            continue
        # Code, and whatever a colon introduces, make no sense apart from the sentence before.
        elif last and (last[-1].rstrip("*_").endswith(":") or node.type in ("fence", "code_block")):
            last.append(source_of(node))
        else:
            for part in node.children if "list" in node.type else [node]:
                source = source_of(part).split(maxsplit=1)[-1] if part.type == "list_item" else source_of(part)
                gap = "\n" if part.type == "fence" else " "
                last = [f"{heading}:{gap}{source}" if heading else source]
                notes.append((last, part.map[0] + 1 if part.map else 1))
    return (("\n".join(blocks), line) for blocks, line in notes)
