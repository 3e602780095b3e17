"""Characters that a model reads but a screen does not show."""

import unicodedata

import regex
from django.utils.html import escape
from django.utils.safestring import SafeString, mark_safe

# A joiner or presentation selector inside an emoji is part of the picture, and CRLF is a line end.
_HIDDEN = regex.compile(
    r"(?!\r\n|(?<=\p{ExtPict})\uFE0F|(?<=[\p{ExtPict}\p{EMod}]\uFE0F?)\u200D\p{ExtPict})"
    r"[\p{Default_Ignorable_Code_Point}\p{Cf}\p{Co}\p{Zl}\p{Zp}\x00-\x08\x0b-\x1f\x7f-\x9f]"
)
MAX_MARKED = 2_000


def has_hidden(text: str) -> bool:
    return _HIDDEN.search(text) is not None


def visible(text: str) -> SafeString:
    """Return the text as HTML, with each hidden character replaced by its code point."""
    marked = _HIDDEN.sub(_mark, escape(text), count=MAX_MARKED)
    return mark_safe(_HIDDEN.sub(lambda found: f"[U+{ord(found[0]):04X}]", marked))


def _mark(found: regex.Match[str]) -> str:
    name = unicodedata.name(found[0], "control character").lower()
    return f'<mark class="hidden-char" title="{name}">U+{ord(found[0]):04X}</mark>'
