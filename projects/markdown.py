"""Approved notes as a Markdown document."""

import re

from projects.models import Category, Kind, Memory, MemoryStatus, Project

# What would start a block, raw HTML or an image. Code spans are inert already, and stay as they are.
_BLOCK_START = re.compile(r"^(\s*)([#>=~|\[-]|```|[*+_](?=[\s*_]|$))")
_NUMBERED = re.compile(r"^(\s*\d+)([.)])(?=\s|$)")
_INLINE = re.compile(r"\\.|(?<!`)(`{1,3})(?!`)[^`]{1,500}\1(?!`)|(?P<active><(?=[A-Za-z!/?])|!(?=\[)|`)")


def notes_as_markdown(project: Project, level: int = 1) -> str:
    notes = Memory.objects.served(project).filter(kind=Kind.NOTE, status=MemoryStatus.APPROVED)
    parts = [f"{'#' * level} Project memory\n"]
    for category in Category:
        texts = notes.filter(category=category).order_by("-pinned", "id").values_list("text", flat=True)
        if items := "".join(map(_item, texts.iterator())):
            parts.append(f"{'#' * (level + 1)} {category.label}s\n\n{items}")
    return "\n".join(parts)


def _item(text: str) -> str:
    return "- " + "\n  ".join(_inert(line) for line in text.strip().splitlines() if line.strip()) + "\n"


def _inert(line: str) -> str:
    line = _INLINE.sub(lambda found: "\\" + found[0] if found["active"] else found[0], line)
    return _NUMBERED.sub(r"\1\\\2", _BLOCK_START.sub(r"\1\\\2", line))
