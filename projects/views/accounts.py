from typing import Any

from django.conf import settings
from django.contrib.auth import views
from django.contrib.messages.views import SuccessMessageMixin
from django.http import HttpRequest
from django.urls import reverse_lazy


class SignIn(views.LoginView):
    template_name = "accounts/login.html"


class ChangePassword(SuccessMessageMixin, views.PasswordChangeView):
    template_name = "accounts/password.html"
    success_url = reverse_lazy("projects")
    success_message = "Your password is changed."


class AcceptInvitation(views.PasswordResetConfirmView):
    """Django's token covers the password's hash, so choosing a password uses the link up."""

    template_name = "accounts/invitation.html"
    post_reset_login = True
    post_reset_login_backend = settings.AUTHENTICATION_BACKENDS[-1]
    success_url = reverse_lazy("home")

    def get_user(self, uidb64: str) -> Any:
        user: Any = super().get_user(uidb64)
        return user if user and user.memberships.exists() else None  # an invitation ends with its project


def address_behind_proxy(request: HttpRequest) -> str:
    """Whom failed sign-ins count against. The last forwarded address is the one that our own proxy added."""
    return request.META.get("HTTP_X_FORWARDED_FOR", request.META["REMOTE_ADDR"]).rpartition(",")[2].strip()
