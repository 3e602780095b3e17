from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from memory_site.lib.forms import refusals_shown_on
from projects.actions.keys import create_key, revoke_key
from projects.actor import Actor
from projects.forms import KeyForm
from projects.views.access import posted, project_page
from projects.visibility import visible_keys


@project_page
def keys(request: HttpRequest, actor: Actor) -> HttpResponse:
    form, secret = KeyForm(posted(request)), None
    if form.is_valid():
        with refusals_shown_on(form):
            given = {name: value for name, value in form.cleaned_data.items() if value and name != "nonce"}
            _, secret = create_key(actor=actor, seed=form.seed(request), **given)
            form = KeyForm()
    if not actor.is_owner:
        del form.fields["agent"], form.fields["learner"]
    context = {
        "form": form,
        "secret": secret,  # shown in this answer, so that no cookie or session ever holds it
        "keys": visible_keys(actor).order_by("-id"),
        "state": actor.project.state.filter(holder=actor.identity).order_by("key")[:100],
        "api": request.build_absolute_uri(reverse("api:project", args=[actor.project.slug])),
    }
    return render(request, "projects/keys.html", context)


@project_page
@require_POST
def revoke(request: HttpRequest, actor: Actor, pk: int) -> HttpResponse:
    key = get_object_or_404(visible_keys(actor), pk=pk)
    revoke_key(actor=actor, key=key)
    messages.success(request, f"Revoked the key of {key.holder}.")
    return redirect("keys", actor.project.slug)
