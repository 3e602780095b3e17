"""Splits text into the words that keyword search compares."""

import re
import threading

import regex
import Stemmer

from memory_site.lib.text import fold

MAX_CHARS = 100_000
MAX_QUERY_WORDS = 64

STOP_WORDS = frozenset(
    re.findall(
        r"\w+",
        """a about an and any are as at be been being but by can could did do does for from had has have he her him
        his how i if in into is it its me my of on or our s she should some such t that the their them then there
        these they this to was we were what when where which who whom why will with would you your""",
    )
)

_HINT_OF_COMPOUND = re.compile(r"_|\w[A-Z]")
_COMPOUND = re.compile(r"\b(?=\w{3,64}\b)(?=\w*?(?:[a-z0-9][A-Z]|[A-Z][A-Z][a-z]{2}|[^\W_]_+[^\W_]))\w+")
_PARTS = re.compile(r"_+|(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}ー]+")
_WORD = regex.compile(r"[\p{L}\p{N}\p{M}]{1,128}(?:\+\+|#)?")
_ASCII_WORD = re.compile(r"[a-z0-9]{1,128}(?:\+\+|#)?")  # the same, several times faster


class _Local(threading.local):
    def __init__(self) -> None:
        self.stemmer = Stemmer.Stemmer("english", maxCacheSize=0)  # one is not safe to share between threads


_local = _Local()


def words_of(text: str) -> list[str]:
    """Split text into search words. `readCsv` gives `readcsv read csv`; unspaced scripts give characters and pairs."""
    text = text[:MAX_CHARS]
    if _HINT_OF_COMPOUND.search(text):
        text = _COMPOUND.sub(_whole_and_parts, text)
    text = fold(text)
    found = _ASCII_WORD.findall(text) if text.isascii() else _WORD.findall(_UNSPACED.sub(_singles_and_pairs, text))
    return _local.stemmer.stemWords([word for word in found if word not in STOP_WORDS])


def query_words(text: str) -> list[str]:
    return list(dict.fromkeys(words_of(text)))[:MAX_QUERY_WORDS]


def identifiers(text: str) -> list[str]:
    """Return the whole form of each name such as `read_csv`."""
    if not _HINT_OF_COMPOUND.search(text):
        return []
    return query_words(" ".join(name.replace("_", "").lower() for name in _COMPOUND.findall(text)))


def _whole_and_parts(found: re.Match[str]) -> str:
    parts = _PARTS.split(found[0])
    return " ".join(["".join(parts), *parts])


def _singles_and_pairs(found: regex.Match[str]) -> str:
    run = found[0]
    return " ".join(["", *run, *map(str.__add__, run, run[1:]), ""])
