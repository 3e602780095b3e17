"""Lays out stored text for a prompt, within a budget.

Only headings and labels start a line. Every line of stored text is quoted, so it cannot pose as
another section or another item.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from memory_site.lib.budget import Budget, count_tokens


@dataclass(frozen=True)
class Item:
    section: str
    label: str  # written by the site, never by a user
    text: str
    source: dict[str, Any]
    order: tuple[datetime | int, ...] = ()  # within a section, when that differs from the order of importance

    @property
    def block(self) -> str:
        return f"[{self.label}]\n" + "".join(f"> {line}\n" for line in self.text.splitlines())


@dataclass(frozen=True)
class Prompt:
    text: str
    tokens: int
    items: list[Item]
    left_out: list[Item]

    @property
    def sources(self) -> list[dict[str, Any]]:
        return [item.source for item in self.items]

    @property
    def left_out_count(self) -> int:
        return len(self.left_out)


def fit(items: Sequence[Item], budget: Budget, *, sections: Sequence[str]) -> Prompt:
    """Take the items in order of importance, skipping any that does not fit."""
    taken, left_out = _choose(items, replace(budget))
    trailer = ""
    if left_out:
        # Make room to say what is missing, unless that would push out the most important item.
        rest = replace(budget)
        if rest.spend(_trailer(len(items))):
            fewer, more_left_out = _choose(items, rest)
            if fewer[:1] == taken[:1]:
                taken, left_out, trailer = fewer, more_left_out, _trailer(len(more_left_out))
    taken.sort(key=lambda item: (sections.index(item.section), item.order))
    text = ""
    for section in sections:
        blocks = "".join(item.block for item in taken if item.section == section)
        text += blocks and _heading(section) + blocks
    return Prompt(text + trailer, count_tokens(text + trailer), taken, left_out)


def _choose(items: Sequence[Item], budget: Budget) -> tuple[list[Item], list[Item]]:
    taken: list[Item] = []
    left_out: list[Item] = []
    opened = set()
    for item in items:
        heading = "" if item.section in opened else _heading(item.section)
        if budget.spend(heading + item.block):
            taken.append(item)
            opened.add(item.section)
        else:
            left_out.append(item)
    return taken, left_out


def _heading(section: str) -> str:
    return f"## {section}\n"


def _trailer(count: int) -> str:
    return f"({count} more did not fit)\n"
