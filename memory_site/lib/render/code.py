"""Syntax highlighting."""

from functools import cache
from itertools import groupby

from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe
from pygments.lexer import Lexer
from pygments.lexers import get_lexer_by_name
from pygments.token import Token, _TokenType

from memory_site.lib.render.hidden import has_hidden, visible

# Lexers are regular expressions and some take quadratic time, so large input is shown plain.
MAX_CHARS = 20_000
MAX_LINE_LENGTH = 500
LANGUAGES = frozenset(
    {"bash", "c", "cpp", "css", "go", "html", "java", "javascript", "js", "json", "julia", "py", "python"}
    | {"r", "ruby", "rust", "sh", "shell", "sql", "toml", "ts", "typescript", "yaml"}
)
_STYLES = [
    (Token.Comment, "comment"),
    (Token.Keyword, "keyword"),
    (Token.Operator.Word, "keyword"),
    (Token.String, "string"),
    (Token.Number, "number"),
    (Token.Name.Function, "name"),
    (Token.Name.Class, "name"),
    (Token.Name.Builtin, "name"),
    (Token.Name.Tag, "name"),
]


def highlight(code: str, language: str = "") -> SafeString:
    return format_html('<pre class="code"><code>{}</code></pre>', _spans(code, language.lower()))


def _spans(code: str, language: str) -> SafeString:
    too_large = len(code) > MAX_CHARS or max(map(len, code.split("\n"))) > MAX_LINE_LENGTH
    if language not in LANGUAGES or too_large or has_hidden(code):
        return visible(code)
    # Unlike get_tokens, this leaves the text exactly as it is.
    tokens = _lexer(language).get_tokens_unprocessed(code.replace("\r\n", "\n") + "\n")
    spans = []
    for style, run in groupby(tokens, key=lambda token: _style(token[1])):
        text = visible("".join(token[2] for token in run))
        spans.append(f'<span class="t-{style}">{text}</span>' if style else text)
    return mark_safe("".join(spans))


@cache
def _lexer(language: str) -> Lexer:
    return get_lexer_by_name(language)


@cache
def _style(kind: _TokenType) -> str:
    return next((style for parent, style in _STYLES if kind in parent), "")
