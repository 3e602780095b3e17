"""A line diff with the changed words marked."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from django.utils.safestring import SafeString, mark_safe
from rapidfuzz.distance import Indel

from memory_site.lib.render.hidden import visible

CONTEXT_LINES = 3
# Alignment takes the product of the two lengths. Past this, everything counts as replaced.
MAX_PAIRS = 10**8
MAX_WORD_CHARS = 20_000
_WORDS = re.compile(r"\w+|\n|[^\w\n]")


@dataclass(frozen=True)
class Block:
    change: str  # same, removed, added or skipped
    html: SafeString


def diff(old: str, new: str) -> list[Block]:
    blocks = []
    runs = list(align(old.split("\n") if old else [], new.split("\n") if new else []))
    for position, (same, before, after) in enumerate(runs):
        if same:
            blocks += _context(before, first=position == 0, last=position == len(runs) - 1)
            continue
        removed, added = _mark_words("\n".join(before), "\n".join(after))
        blocks += [Block("removed", removed)] if before else []
        blocks += [Block("added", added)] if after else []
    return blocks


def align(old: list[str], new: list[str]) -> Iterator[tuple[bool, list[str], list[str]]]:
    """Return alternating runs of (same, old items, new items)."""
    if len(old) * len(new) > MAX_PAIRS:
        yield False, old, new
        return
    # rapidfuzz compares items by hash; numbering them rules out a collision hiding a change.
    numbers = {item: number for number, item in enumerate({*old, *new})}
    matches = Indel.opcodes([numbers[item] for item in old], [numbers[item] for item in new])
    left = right = 0
    for start, new_start, size in matches.as_matching_blocks():
        if start > left or new_start > right:
            yield False, old[left:start], new[right:new_start]
        left, right = start + size, new_start + size
        if size:
            yield True, old[start:left], new[new_start:right]


def _context(lines: list[str], *, first: bool, last: bool) -> list[Block]:
    head, tail = 0 if first else CONTEXT_LINES, 0 if last else CONTEXT_LINES
    if len(lines) <= head + tail + 1:
        return [Block("same", visible("\n".join(lines)))]
    blocks = [Block("same", visible("\n".join(lines[:head])))] if head else []
    blocks.append(Block("skipped", visible(f"{len(lines) - head - tail} unchanged lines")))
    return blocks + ([Block("same", visible("\n".join(lines[-tail:])))] if tail else [])


def _mark_words(old: str, new: str) -> tuple[SafeString, SafeString]:
    if not (old and new) or len(old) + len(new) > MAX_WORD_CHARS:
        return visible(old), visible(new)
    removed, added = [], []
    for same, before, after in align(_WORDS.findall(old), _WORDS.findall(new)):
        left, right = visible("".join(before)), visible("".join(after))
        removed.append(left if same or not left else f"<del>{left}</del>")
        added.append(right if same or not right else f"<ins>{right}</ins>")
    return mark_safe("".join(removed)), mark_safe("".join(added))
