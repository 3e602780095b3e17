"""The marked block of an instruction file that holds approved notes."""

import re

from memory_site.lib.errors import Invalid

START, END = b"<!-- memory-site:start -->", b"<!-- memory-site:end -->"
_MARKER = re.compile(rb"(?m)(?:^|(?<=\A\xef\xbb\xbf))(" + START + b"|" + END + rb")[ \t]*(?=\r?$)")


def find_block(content: bytes) -> tuple[int, int] | None:
    """Return the block's span, from the start of its first marker to the end of its second."""
    markers = list(_MARKER.finditer(content))
    if markers and [marker[1] for marker in markers] != [START, END]:
        raise Invalid(f"It needs exactly one {START.decode()} and then one {END.decode()}.")
    return (markers[0].start(), markers[1].end()) if markers else None


def with_block(content: bytes, notes: str) -> bytes:
    newline = b"\r\n" if b"\r\n" in content else b"\n"
    block = newline.join([START, *notes.encode().splitlines(), END])
    if span := find_block(content):
        return content[: span[0]] + block + content[span[1] :]
    gap = newline * (0 if not content else 1 if content.endswith(b"\n") else 2)
    return content + gap + block + newline
