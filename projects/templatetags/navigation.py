"""Tags for moving around a project. They are built in, so templates need no `load`."""

from dataclasses import dataclass

from django import template
from django.contrib.humanize.templatetags.humanize import intcomma
from django.db.models.functions import Lower
from django.http import HttpRequest
from django.template import RequestContext
from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import SafeString

from projects.actor import name_of
from projects.models import Member, Role

register = template.Library()
register.filter("name", name_of)

MAX_PROJECT_CHOICES = 200
# Pages that every project has, by the start of their addresses. The first that matches is the nearest.
SECTIONS = {
    "queue/": "queue",
    "chunks/": "queue",
    "documents/": "files",
    "insights/": "insights",
    "audit/": "audit",
    "memory/": "memories",
    "playground/fix/": "fix-lookup",
    "playground/markdown/": "markdown",
    "playground/": "playground",
    "history/builds/": "builds",
    "history/": "conversations",
    "workflows/": "workflows",
    "learners/concepts/": "concepts",
    "learners/": "learners",
    "members/": "members",
    "keys/": "keys",
    "settings/": "settings",
}


@dataclass(frozen=True)
class ProjectChoice:
    slug: str
    name: str
    url: str


@register.simple_tag(takes_context=True)
def here(context: RequestContext, page: str, *args: str | int) -> str:
    """Return the address of a page in the current project."""
    return reverse(page, args=[context["request"].actor.project.slug, *args])


@register.simple_tag(takes_context=True)
def nav_link(
    context: RequestContext, page: str, label: str, in_project: bool = True, section: str = "", count: int | None = None
) -> SafeString:
    """Return a link that is marked on its own page and those below it, or throughout a section."""
    url, path = here(context, page) if in_project else reverse(page), context["request"].path
    if count is not None:
        badge = '{} <span class="waiting" title="Waiting for you" data-waiting-count{}>{}</span>'
        label = format_html(badge, label, "" if count else " hidden", intcomma(count))
    return _link(url, label, path.startswith(here(context, "overview") + section if section else url))


@register.simple_tag(takes_context=True)
def project_choices(context: template.RequestContext) -> list[ProjectChoice]:
    """Return the reader's projects, each with the address of its page that is most like this one."""
    request = context["request"]
    page = _nearest_section(request)
    members = Member.objects.filter(user=request.user).order_by(Lower("project__name"), "project__slug")
    choices = []
    for slug, name, role in members.values_list("project__slug", "project__name", "role")[:MAX_PROJECT_CHOICES]:
        may_open = page != "settings" or role == Role.OWNER
        choices.append(ProjectChoice(slug, name, reverse(page if may_open else "overview", args=[slug])))
    return choices


def _nearest_section(request: HttpRequest) -> str:
    actor = getattr(request, "actor", None)
    if actor is None:
        return "queue"
    within = request.path.removeprefix(reverse("overview", args=[actor.project.slug]))
    return next((page for start, page in SECTIONS.items() if within.startswith(start)), "overview")


@register.simple_tag(takes_context=True)
def tab(context: RequestContext, page: str, label: str, *args: str | int) -> SafeString:
    """Return a link that is marked on its own page alone."""
    url = here(context, page, *args)
    return _link(url, label, context["request"].path == url)


def _link(url: str, label: str, marked: bool) -> SafeString:
    return format_html('<a href="{}"{}>{}</a>', url, SafeString(' aria-current="page"' if marked else ""), label)
