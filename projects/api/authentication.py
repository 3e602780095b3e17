from typing import Any

from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.request import Request

from memory_site.lib.digests import sha256
from projects.actor import Actor
from projects.models import Key


def actor_for(secret: str) -> Actor:
    # A key has 192 random bits, so a fast hash is as safe as a slow one.
    try:
        key = Key.objects.select_related("project", "member__user").get(digest=sha256(secret))
    except Key.DoesNotExist:
        raise AuthenticationFailed("This key is not known here.") from None
    if key.status != "active":
        raise AuthenticationFailed(f"This key is {key.status}.")
    if key.member and not key.member.user.is_active:
        raise AuthenticationFailed("This key's account is deactivated.")
    return Actor.of_key(key)


class KeyAuthentication(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[Any, Actor]:
        scheme, _, secret = request.META.get("HTTP_AUTHORIZATION", "").partition(" ")
        if scheme.lower() != "bearer":
            raise AuthenticationFailed("Send a key in the header `Authorization: Bearer KEY`.")
        return None, actor_for(secret.strip())

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


class KeyScheme(OpenApiAuthenticationExtension):
    target_class = KeyAuthentication
    name = "key"

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}
