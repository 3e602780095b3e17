"""Shows exactly what an agent would be given."""

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from memory_site.lib import limits
from memory_site.lib.api.serializers import validated
from memory_site.lib.forms import TextAreaField, refusals_shown_on
from memory_site.lib.types import Values
from projects.actor import Actor
from projects.context import DEFAULT_TOKENS, build_context
from projects.error_matching.compare import Error
from projects.inputs import ContextInputSerializer
from projects.markdown import notes_as_markdown
from projects.search.fixes import count_fixes_awaiting_review, match_fix
from projects.search.vectors import search_mode
from projects.views.access import posted, project_page


class ContextForm(forms.Form):
    query = forms.CharField(required=False, label="What the agent is asking")
    max_tokens = forms.IntegerField(required=False, label="Budget in tokens")
    conversation = forms.CharField(required=False)
    history = forms.BooleanField(required=False, label="Include history")


class ErrorForm(forms.Form):
    error = TextAreaField(
        required=True, rows=8, code=True, max_length=limits.MAX_TEXT_LENGTH, label="A program's output"
    )


@project_page
def context(request: HttpRequest, actor: Actor) -> HttpResponse:
    form, result = ContextForm({"max_tokens": DEFAULT_TOKENS} | request.GET.dict()), None
    if form.is_valid():
        with refusals_shown_on(form):
            result = build_context(actor, **validated(ContextInputSerializer, form.cleaned_data))
    return render(request, "memory/playground.html", {"form": form, "result": result, "mode": search_mode()})


@project_page
def fix(request: HttpRequest, actor: Actor) -> HttpResponse:
    form = ErrorForm(posted(request))
    shown: Values = {"form": form}
    if form.is_valid():
        error = Error(actor.project.scrub(form.cleaned_data)["error"])
        awaiting = count_fixes_awaiting_review(actor.project, error)
        shown |= {"error": error, "hit": match_fix(actor.project, error), "awaiting": awaiting}
    return render(request, "memory/fix_lookup.html", shown)


@project_page
def markdown(request: HttpRequest, actor: Actor) -> HttpResponse:
    return render(request, "memory/markdown.html", {"text": notes_as_markdown(actor.project)})
