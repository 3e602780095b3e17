"""Small operations on users' text."""

import unicodedata

import regex

_MARKS = regex.compile(r"(?<=[\p{Latin}\p{Greek}\p{Cyrillic}])\p{Mn}+")


def fold(text: str) -> str:
    """Drop case and accents, the same way on every database."""
    if text.isascii():
        return text.lower()
    return unicodedata.normalize("NFC", _MARKS.sub("", unicodedata.normalize("NFKD", text))).casefold()


def headline(text: str, length: int = 160) -> str:
    """Return the start of a text, on one line."""
    return clip(" ".join(text[: length * 10].split()), length)


def clip(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"
