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
    """The start of a text, on one line."""
    line = " ".join(text[: length * 10].split())
    return line if len(line) <= length else line[: length - 1] + "…"
