"""Markdown for a reviewer: nothing is fetched, nothing runs, and no word is left out."""

from collections import Counter
from collections.abc import Sequence

from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe
from markdown_it import MarkdownIt
from markdown_it.token import Token

from memory_site.lib.answers import language_of
from memory_site.lib.render.code import highlight
from memory_site.lib.render.hidden import has_hidden

MAX_CHARS = 50_000

# HTML, links, images and references stay as typed: each can hide text from the reader.
_parser = MarkdownIt("commonmark", {"html": False, "breaks": True}).enable("table")
_parser.disable(["link", "image", "autolink", "reference", "entity"])


def _fence(renderer: object, tokens: Sequence[Token], index: int, options: object, env: object) -> str:
    token = tokens[index]
    caption = format_html("<figcaption>{}</figcaption>", token.info) if token.info.strip() else ""
    code = highlight(token.content.removesuffix("\n"), language_of(token.info))
    return format_html("<figure>{}{}</figure>", caption, code)


def _cell(renderer: object, tokens: Sequence[Token], index: int, options: object, env: object) -> str:
    return f"<{tokens[index].tag}>"  # without the inline style that the CSP would block


_parser.add_render_rule("fence", _fence)
_parser.add_render_rule("th_open", _cell)
_parser.add_render_rule("td_open", _cell)


def render_markdown(text: str) -> SafeString:
    """Return rendered HTML, or the source when rendering would conceal any of it."""
    if len(text) <= MAX_CHARS and not has_hidden(text):
        tokens = _parser.parse(text)
        # A table drops extra cells, and deep nesting is cut off.
        if not _alphanumerics(text) - _alphanumerics("".join(token.content + token.info for token in tokens)):
            return mark_safe(f'<div class="prose">{_parser.renderer.render(tokens, _parser.options, {})}</div>')
    return highlight(text)


def first_language(text: str) -> str:
    """Return the language of the first fenced block that names one."""
    fences = (token for token in _parser.parse(text[:MAX_CHARS]) if token.type == "fence")
    return next(filter(None, (language_of(fence.info) for fence in fences)), "")


def _alphanumerics(text: str) -> Counter[str]:
    return Counter(filter(str.isalnum, text))
