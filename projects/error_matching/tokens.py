"""Splits an error message into the wording that names its cause and the values that vary."""

import re
from enum import Enum
from http import HTTPStatus
from typing import NamedTuple

from memory_site.lib.search.words import STOP_WORDS

MAX_TOKENS = 80


class Role(Enum):
    WORD = "word"
    VALUE = "value"  # a name, path or number: it differs between occurrences
    CODE = "code"  # a status, error number or well-known type: a different one is a different error
    EITHER = "either"  # a plain word that the failing code also uses as a name


class Token(NamedTuple):
    text: str
    role: Role
    ends_sentence: bool = False


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_TYPES = _words(
    """nonetype none int float str bytes bool list tuple dict set frozenset range complex function method module
    type generator coroutine builtin_function_or_method dict_keys dict_values dict_items datetime datetime.datetime
    datetime.date decimal dataframe series ndarray numpy.ndarray numpy.float64 int64 float64 tensor closure builtin
    character numeric double integer logical symbol environment undefined null ascii utf-8 charmap latin-1"""
)
# After one of these comes a name, even if it is spelt like a type.
_NAMES_FOLLOW = _words(
    """name named called attribute object argument keyword parameter key column table relation function property
    reading setting variable module package field file directory command option user database undefined symbol"""
)
_CODES_FOLLOW = _words("errno winerror status code signal exit http sqlstate returned responded response error")
# After one of these, a bare word may be a name.
_MAY_NAME = _words("table column field factor level class method relation named")
_JOINERS = _words("and or")

_TOKEN = re.compile(
    r"(?<!\w)[brf]?'(?P<quoted>[^']{0,500})'(?!\w)"
    r"|(?P<plain>[\w$@~./\\](?:[\w$@~./\\%-]|[:'?&=](?=[\w/\\])){0,500})"
)
_REWRITES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        (r"[.,;]? \(?(?:Did you (?:mean|forget)|Perhaps you|Maybe you meant).*", ""),
        (r" \((?:[^()\s]+, line \d+|<[^()]*>, line \d+|/[^()]*)\)$", ""),
        (r"(?i)status_?(?:code)?'? ?[=:] ?", "status "),
        (r"module '\.", "relative module '."),
        (r"^(\w+) (?=matching query)", r"'\1' "),
        # R's stopifnot: the test is the cause, and its argument varies.
        (r"^!?([a-z]+)\.?([a-z]*)\(.*\) (?=is not TRUE|are not all TRUE)", r"\1\2 "),
        (r"^(?:[\w./ -]{1,80}: ){0,2}([\w./-]{1,80})(?=: (?:command )?not found)", r"'\1'"),
    ]
]
_SUBJECT = re.compile(r"^(.{1,200}?)(?= is not (?:an? |defined|iterable|async)| is (?:undefined|null)$)")
_CODE = re.compile(r"[A-Z]{1,4}-?\d{3,6}|E[A-Z]{3,}|(?:ERR|SSL|CERTIFICATE)_[A-Z_]+")
_VALUE = re.compile(r"[\d_$@~/\\:=]|\w\.\w|[a-z][A-Z]")
_STATUS_TEXT = re.compile(r":? [('\"]?[A-Z][A-Za-z]+")
_ABOUT_HTTP = re.compile(r"(?i)http|request|response|\bapi\b|server|fetch")
_HTTP_FAILURES = {str(status.value) for status in HTTPStatus if status >= 300}


def tokens_of(message: str, source: str = "") -> list[Token]:
    for pattern, replacement in _REWRITES:
        message = pattern.sub(replacement, message)
    if (subject := _SUBJECT.match(message)) and (" " not in subject[1] or "(" in subject[1]) and "'" not in subject[1]:
        message = f"'{subject[1]}'{message[subject.end() :]}"
    names = set(re.findall(r"\w+", re.sub(r"'[^']*'|^.*?Error in ", " ", source)))
    tokens: list[Token] = []
    for found in _TOKEN.finditer(message):
        after = message[found.end() :]
        raw = found["quoted"] if found["plain"] is None else found["plain"].rstrip(".")
        if not raw and found["plain"]:
            continue
        previous = tokens[-1].text if tokens else ""
        if found["plain"] is None:
            role = _quoted_role(raw, previous, alone=not tokens and not re.search(r"\w", after))
        else:
            role = _plain_role(raw, previous, message[: found.start()], after, names)
        ends = found[0].endswith(".") or after.startswith((".", ";", "!")) or not after
        tokens.append(Token(raw if role is Role.VALUE else _normal(raw, role), role, ends))
        if len(tokens) == MAX_TOKENS:
            break
    return _join_lists(tokens)


def _quoted_role(text: str, previous: str, *, alone: bool) -> Role:
    if alone:
        return Role.WORD if text.count(" ") > 1 else Role.VALUE  # a whole message in quotes, or a key
    if previous in _NAMES_FOLLOW:
        return Role.VALUE
    is_operator = 0 < len(text) <= 3 and not re.search(r"[\w\s/\\]", text)
    return Role.CODE if text.lower() in _TYPES or is_operator else Role.VALUE


def _plain_role(text: str, previous: str, before: str, after: str, names: set[str]) -> Role:
    if text.isdecimal():
        is_status = len(text) == 3 and _STATUS_TEXT.match(after) and previous not in ("line", "column", "row")
        is_failure = text in _HTTP_FAILURES and _ABOUT_HTTP.search(before + after)
        return Role.CODE if previous in _CODES_FOLLOW or is_status or is_failure else Role.VALUE
    if previous in _NAMES_FOLLOW and not after and (before.endswith(": ") or previous == "named"):
        return Role.VALUE
    if _CODE.fullmatch(text) or text.lower() in _TYPES:
        return Role.CODE
    if text[0].isupper() and text[1:] != text[1:].upper():
        if before.endswith("(") and after.startswith(")"):
            return Role.CODE  # as in `An error occurred (AccessDenied)`
        if previous in ("type", "class", "valid", "for"):
            return Role.VALUE
    is_call = after.startswith("(") and not after.startswith("(s)")
    if _VALUE.search(text) or is_call or after.startswith(" = ") or before.endswith(" = "):
        return Role.VALUE
    return (
        Role.EITHER
        if text in names or (previous in _MAY_NAME and text not in STOP_WORDS and text != "not")
        else Role.WORD
    )


def _normal(text: str, role: Role) -> str:
    """Drop case and plurals, which vary with the count: `1 argument`, `2 arguments`."""
    text = text.lower()
    if role is Role.CODE or text in _CODES_FOLLOW:
        return text
    return {"were": "was", "are": "is", "have": "has"}.get(text) or (text.removesuffix("s") if len(text) > 3 else text)


def _join_lists(tokens: list[Token]) -> list[Token]:
    """Treat `'a', 'b' and 'c'` as one value, however long the list is."""
    joined: list[Token] = []
    for token in tokens:
        if token.role is Role.VALUE:
            if len(joined) > 1 and joined[-1].text in _JOINERS and joined[-2].role is Role.VALUE:
                joined.pop()
            if joined and joined[-1].role is Role.VALUE:
                token = token._replace(text=f"{joined.pop().text} {token.text}")
        joined.append(token)
    return joined
