"""The page that gives an agent a key and its configuration."""

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from memory_site.client.setups import TOOLS
from memory_site.lib.forms import refusals_shown_on
from projects.actions.keys import create_key
from projects.actor import Actor
from projects.forms import KeyRequestForm
from projects.views.access import posted, project_page


class AgentForm(KeyRequestForm):
    agent = forms.CharField(
        label="The agent's name", initial="coding-agent", help_text="The queue and the log show it."
    )


@project_page
def connect(request: HttpRequest, actor: Actor) -> HttpResponse:
    actor.must_own()
    form, secret, url = AgentForm(posted(request)), None, request.build_absolute_uri("/").rstrip("/")
    if form.is_valid():
        with refusals_shown_on(form):
            _, secret = create_key(actor=actor, agent=form.cleaned_data["agent"], seed=form.seed(request))
    context = {
        "form": form,
        "export": secret and f"export MEMORY_SITE_KEY={secret}",
        "command": f"memory-site connect {actor.project.slug} --url {url}",
        "setups": [(tool, tool.text(tool.over_http(url))) for tool in TOOLS.values()],
    }
    return render(request, "projects/connect.html", context)
