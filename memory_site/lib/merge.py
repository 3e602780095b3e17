"""Merges two people's changes to one text, line by line."""

from collections.abc import Iterator

from memory_site.lib.render.diff import align

Change = tuple[int, int, tuple[str, ...]]  # the lines from one place up to another, and what replaces them


def merge(base: str, mine: str, theirs: str) -> tuple[str, bool]:
    """Return the text with both sets of changes, and whether any clashed. In a clash, mine is taken."""
    lines = base.split("\n")
    own, other = set(_changes(lines, mine)), set(_changes(lines, theirs))
    clashing = {change for change in other - own if any(_overlap(change, each) for each in own)}
    for start, end, new in sorted(own | other - clashing, reverse=True):
        lines[start:end] = new
    return "\n".join(lines), bool(clashing)


def _changes(lines: list[str], text: str) -> Iterator[Change]:
    start = 0
    for same, old, new in align(lines, text.split("\n")):
        if not same:
            yield start, start + len(old), tuple(new)
        start += len(old)


def _overlap(one: Change, other: Change) -> bool:
    """Return whether two changes clash. Two that start at one place do, even if neither removes anything."""
    return one[0] == other[0] or (one[0] < other[1] and other[0] < one[1])
