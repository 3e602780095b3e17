"""Filters for showing users' text. They are built in, so templates need no `load`."""

import json
from datetime import datetime

from django import template
from django.utils import timezone
from django.utils.html import format_html
from django.utils.safestring import SafeString

from memory_site.lib.render.code import highlight
from memory_site.lib.render.diff import Block, diff
from memory_site.lib.render.hidden import visible
from memory_site.lib.render.markdown import render_markdown
from memory_site.lib.text import clip, headline
from memory_site.lib.timezones import format_exact, to_local

register = template.Library()
register.filter("code", highlight)
register.filter("markdown", render_markdown)
register.filter("clip", clip)
register.filter("headline", headline)

_UNITS = [(86_400, "d"), (3_600, "h"), (60, "min")]


@register.filter(name="visible")
def as_visible(value: object) -> SafeString:
    return visible(str(value))


@register.filter(name="json")
def as_json(value: object) -> SafeString:
    return highlight(clip(json.dumps(value, indent=2, ensure_ascii=False), 50_000), "json")


@register.filter
def changes_from(new: str, old: str) -> list[Block]:
    return diff(old, new)


@register.filter
def without(values: dict[str, object], names: str) -> list[tuple[str, object]]:
    """Return the items that are set, but for those named, with spaces between."""
    return [
        (name, value) for name, value in values.items() if value not in ("", None, []) and name not in names.split()
    ]


@register.filter
def words(name: str) -> str:
    return name.replace("_", " ").replace("-", " ")


@register.filter
def badge(status: str) -> SafeString:
    return format_html('<span class="badge {}">{}</span>', status, words(status))


@register.filter
def exactly(moment: datetime | str) -> str:
    """Return a time in the reader's zone, which it names. A revision holds its times as ISO 8601 text."""
    if isinstance(moment, str):
        moment = datetime.fromisoformat(moment)
    date, time = format_exact(moment).split(maxsplit=1)
    return format_html('<time datetime="{}"><span>{}</span> {}</time>', moment.isoformat(), date, time)


@register.filter
def when(moment: datetime | None) -> str:
    """Return a recent time as an age and any other as a date, with the exact time on hover."""
    if moment is None:
        return ""
    seconds = (timezone.now() - moment).total_seconds()
    if 0 <= seconds < 30 * 86_400:
        text = next((f"{int(seconds // size)} {unit} ago" for size, unit in _UNITS if seconds >= size), "just now")
    else:
        local = to_local(moment)
        text = f"{local.day} {local:%b %Y}"
    return format_html('<time datetime="{}" title="{}">{}</time>', moment.isoformat(), format_exact(moment), text)
