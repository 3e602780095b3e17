"""Tags for moving around a project. They are built in, so templates need no `load`."""

from typing import Any

from django import template
from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import SafeString

from projects.actor import name_of
from projects.models import Project

register = template.Library()
register.filter("name", name_of)

MAX_LISTED = 12


@register.simple_tag(takes_context=True)
def here(context: Any, page: str, *args: Any) -> str:
    """The address of a page in the current project."""
    return reverse(page, args=[context["request"].actor.project.slug, *args])


@register.simple_tag(takes_context=True)
def nav_link(context: Any, page: str, label: str, in_project: bool = True, section: str = "") -> SafeString:
    """A link that is marked on its own page and those below it, or throughout a section."""
    url, path = here(context, page) if in_project else reverse(page), context["request"].path
    return _link(url, label, path.startswith(here(context, "overview") + section if section else url))


@register.simple_tag(takes_context=True)
def my_projects(context: Any) -> list[Project]:
    return list(Project.objects.filter(members__user=context["request"].user).order_by("name")[:MAX_LISTED])


@register.simple_tag(takes_context=True)
def tab(context: Any, page: str, label: str, *args: Any) -> SafeString:
    """A link that is marked on its own page alone."""
    url = here(context, page, *args)
    return _link(url, label, context["request"].path == url)


def _link(url: str, label: str, marked: bool) -> SafeString:
    return format_html('<a href="{}"{}>{}</a>', url, SafeString(' aria-current="page"' * marked), label)
