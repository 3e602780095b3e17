"""Splits an error message into the wording that names its cause and the values that vary."""

import re
from enum import Enum
from typing import NamedTuple

MOST_TOKENS = 80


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
_JOINERS = _words("and or")

_TOKEN = re.compile(
    r"(?<!\w)[brf]?'(?P<quoted>[^']{0,500})'(?!\w)"
    r"|(?P<plain>[\w$@~./\\](?:[\w$@~./\\%-]|[:'?&=](?=[\w/\\])){0,500})"
)
_SUGGESTION = re.compile(r"[.,;]? \(?(?:Did you (?:mean|forget)|Perhaps you|Maybe you meant).*")
_LOCATION = re.compile(r" \((?:[^()\s]+, line \d+|<[^()]*>, line \d+|/[^()]*)\)$")
_SUBJECT = re.compile(r"^(.{1,200}?)(?= is not (?:an? |defined|iterable|async)| is (?:undefined|null)$)")
_COMMAND = re.compile(r"^(?:[\w./ -]{1,80}: ){0,2}([\w./-]{1,80})(?=: (?:command )?not found)")
_CODE = re.compile(r"[A-Z]{1,4}-?\d{3,6}|E[A-Z]{3,}|(?:ERR|SSL|CERTIFICATE)_[A-Z_]+")
_VALUE = re.compile(r"[\d_$@~/\\:=]|\w\.\w|[a-z][A-Z]")
_STATUS_TEXT = re.compile(r":? \(?[A-Z][A-Za-z]+")


def tokens_of(message: str, source: str = "") -> list[Token]:
    message = _LOCATION.sub("", _SUGGESTION.sub("", message))
    message = _COMMAND.sub(r"'\1'", message)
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
            role = _quoted_role(raw, previous, alone=not tokens and not after)
        else:
            role = _plain_role(raw, previous, message[: found.start()], after, names)
        ends = found[0].endswith(".") or after.startswith((".", ";", "!")) or not after
        tokens.append(Token(raw if role is Role.VALUE else _normal(raw, role), role, ends))
        if len(tokens) == MOST_TOKENS:
            break
    return _join_lists(tokens)


def _quoted_role(text: str, previous: str, *, alone: bool) -> Role:
    if alone:
        return Role.WORD if text.count(" ") > 1 else Role.VALUE  # a whole message in quotes, or a key
    if previous in _NAMES_FOLLOW:
        return Role.VALUE
    is_operator = (
        0 < len(text) <= 3 and not re.search(r"[\w\s/\\]", text) and previous in ("", "token", "for", "unexpected")
    )
    return Role.CODE if text.lower() in _TYPES or is_operator else Role.VALUE


def _plain_role(text: str, previous: str, before: str, after: str, names: set[str]) -> Role:
    if text.isdecimal():
        is_status = len(text) == 3 and _STATUS_TEXT.match(after) and previous not in ("line", "column", "row")
        return Role.CODE if previous in _CODES_FOLLOW or is_status else Role.VALUE
    if previous in _NAMES_FOLLOW and not after and (before.endswith(": ") or previous == "named"):
        return Role.VALUE
    if _CODE.fullmatch(text) or text.lower() in _TYPES:
        return Role.CODE
    is_call = after.startswith("(") and not after.startswith("(s)")
    if _VALUE.search(text) or is_call or after.startswith(" = ") or before.endswith(" = "):
        return Role.VALUE
    return Role.EITHER if text in names else Role.WORD


def _normal(text: str, role: Role) -> str:
    """Case and plurals vary with the count: `1 argument`, `2 arguments`."""
    text = text.lower()
    if role is Role.CODE or text in _CODES_FOLLOW:
        return text
    return {"were": "was", "are": "is", "have": "has"}.get(text) or (text.removesuffix("s") if len(text) > 3 else text)


def _join_lists(tokens: list[Token]) -> list[Token]:
    """`'a', 'b' and 'c'` is one value, however long the list is."""
    joined: list[Token] = []
    for token in tokens:
        if token.role is Role.VALUE:
            if len(joined) > 1 and joined[-1].text in _JOINERS and joined[-2].role is Role.VALUE:
                joined.pop()
            if joined and joined[-1].role is Role.VALUE:
                token = token._replace(text=f"{joined.pop().text} {token.text}")
        joined.append(token)
    return joined
