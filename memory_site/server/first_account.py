"""The one-time link that creates the first account. There is no default password."""

from django.conf import settings
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import UserCreationForm
from django.contrib.auth.models import User
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.crypto import constant_time_compare, salted_hmac

from memory_site.lib.errors import NotFound
from memory_site.server import sample
from projects.actions.members import add_member
from projects.actor import Actor
from projects.models import Project, Role


def is_needed() -> bool:
    return not User.objects.filter(is_superuser=True).exists()


def _token() -> str:
    return salted_hmac("memory_site.server.first_account", "first account", algorithm="sha256").hexdigest()[:40]


def link(site_url: str) -> str:
    return site_url + reverse("setup", args=[_token()])


@login_not_required
def create(request: HttpRequest, token: str) -> HttpResponse:
    with transaction.atomic():
        if not (constant_time_compare(token, _token()) and is_needed()):
            raise NotFound("This set-up link is wrong or has been used. Sign in instead.")
        form: UserCreationForm[User] = UserCreationForm(request.POST or None)
        if not form.is_valid():
            return render(request, "accounts/setup.html", {"form": form})
        form.instance.is_staff = form.instance.is_superuser = True
        user = form.save()
        for project in Project.objects.all():
            add_member(actor=Actor.operator(project), username=user.username, role=Role.OWNER)
    login(request, user, backend=settings.AUTHENTICATION_BACKENDS[-1])
    if Project.objects.filter(slug=sample.SLUG).exists():
        return redirect("queue", sample.SLUG)
    return redirect("home")
