"""Comparing stored text with what was sent, whichever rules of redaction it was stored under."""

import regex

from memory_site.lib.redaction import MARKER

_MARKED = regex.compile(rf"{regex.escape(MARKER)}[a-z_]+\]")
_KEY_MARKER = f"{MARKER}private_key]"
_KEY = regex.compile(r"-----BEGIN [A-Z ]{1,50}+-----(?:(?!-----)[\s\S])*+-----END [A-Z ]{1,50}+-----")
_WORD = regex.compile(r"\S+")


def is_redaction_of(stored: str, text: str) -> bool:
    """Return whether the texts differ only where a marker stands for a private key, or for all or part of one word."""
    first, *rest = _MARKED.split(stored)
    if not rest or not text.startswith(first):
        return stored == text
    if _KEY_MARKER in stored:
        text = _KEY.sub(_KEY_MARKER, text)
    position = len(first)
    for number, part in enumerate(rest, 1):
        start = text.find(part, position + 1) if number < len(rest) else len(text) - len(part)
        if start <= position or not text.startswith(part, start) or not _WORD.fullmatch(text, position, start):
            return False
        position = start + len(part)
    return True
