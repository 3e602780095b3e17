"""Replaces credentials of well-known formats. Anything that only looks random is left alone."""

from typing import Any

from memory_site.lib.credentials import FORMATS, MARKER, Format

__all__ = ["MARKER", "credentials_in", "redact"]

MIN_TEXT_LENGTH = 6  # nothing shorter holds a credential
MAX_NAME_LENGTH = 60  # only the end of a key says what its value is
MAX_JUDGED_LENGTH = 200  # a longer value is judged by its beginning

_HINTS = frozenset(hint for format in FORMATS for hint in format.hints)
# As in {"name": "x-api-key", "value": "…"}.
_PAIRED_FIELDS = [
    ("name", "value"),
    ("key", "value"),
    ("Name", "Value"),
    ("Key", "Value"),
    ("ParameterKey", "ParameterValue"),
]


def redact(value: Any, found: set[str]) -> Any:
    """A copy of any JSON-like value without its credentials, whose kinds are added to `found`."""
    return _redact_value(value, found, "")


def credentials_in(value: Any) -> list[str]:
    found: set[str] = set()
    redact(value, found)
    return sorted(found)


def _redact_value(value: Any, found: set[str], label: str) -> Any:
    if isinstance(value, str):
        return _redact_text(value, found, label) if len(value) >= MIN_TEXT_LENGTH else value
    if isinstance(value, dict):
        return _redact_object(value, found)
    if isinstance(value, list):
        return _redact_list(value, found, label)
    return value


def _redact_list(value: list[object], found: set[str], label: str) -> list[object]:
    redacted = [_redact_value(item, found, label) for item in value]
    match redacted:
        case [str(name), str(text)] if _is_a_known_name(name):  # ["Authorization", "Basic …"]
            redacted[1] = _redact_value(text, found, f'["{name}", "')
    return redacted


def _redact_object(value: dict[Any, Any], found: set[str]) -> dict[Any, Any]:
    redacted: dict[Any, Any] = {}
    for original, item in value.items():
        key = redact(original, found)
        if key in redacted:  # two credentials used as keys become one marker
            key += f" {len(redacted)}"
        # Some formats are known only by the name before them, as in {"Authorization": "Bearer …"}.
        redacted[key] = _redact_value(item, found, f'{str(key)[-MAX_NAME_LENGTH:]}": "')
    for name_field, value_field in _PAIRED_FIELDS:
        name, text = redacted.get(name_field), redacted.get(value_field)
        if isinstance(name, str) and isinstance(text, str) and _is_a_known_name(name):
            redacted[value_field] = _redact_value(text, found, f'{name}": "')
    return redacted


def _is_a_known_name(name: str) -> bool:
    if len(name) > MAX_NAME_LENGTH:
        return False
    lower = name.lower()
    return any(hint in lower for hint in _HINTS)


def _redact_text(text: str, found: set[str], label: str) -> str:
    """The label is read as if it came before the text, but is never changed."""
    labelled = label + text
    lower = labelled.lower()
    hints = {hint for hint in _HINTS if hint in lower}
    if not hints:
        return text
    for format in FORMATS:
        if not hints.isdisjoint(format.hints):
            labelled = _replace(format, labelled, len(label), found)
    return labelled[len(label) :]


def _replace(format: Format, text: str, first: int, found: set[str]) -> str:
    """The text with a marker for each credential of one format from the position `first` on."""
    parts, done = [text[:first]], first
    for match in format.pattern.finditer(text):
        for start, end in match.spans("secret"):
            if not done <= start < end or _touches_a_marker(text, start, end):
                continue
            if format.is_real(text[start : min(end, start + MAX_JUDGED_LENGTH)], match):
                parts += [text[done:start], f"{MARKER}{format.kind}]"]
                done = end
                found.add(format.kind)
    return "".join([*parts, text[done:]])


def _touches_a_marker(text: str, start: int, end: int) -> bool:
    """A marker reads like `user:password`, and must not be redacted again."""
    return MARKER in text[max(0, start - len(MARKER)) : end + len(MARKER) - 1]
