from django.contrib.auth.models import User
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.request import Request

from memory_site.lib.digests import sha256
from memory_site.lib.raw_select import raw_select
from projects.actor import AGENT, Actor
from projects.models import Key, Member, Project

_BY_DIGEST = """
    FROM projects_key
    JOIN projects_project ON projects_project.id = projects_key.project_id
    LEFT JOIN projects_member ON projects_member.id = projects_key.member_id
    LEFT JOIN auth_user ON auth_user.id = projects_member.user_id
    WHERE projects_key.digest = %s
"""


def bearer_key(request: HttpRequest | Request) -> str:
    scheme, _, secret = request.META.get("HTTP_AUTHORIZATION", "").partition(" ")
    if scheme.lower() != "bearer":
        raise AuthenticationFailed("Send a key in the header `Authorization: Bearer KEY`.")
    return secret.strip()


def actor_for(secret: str) -> Actor:
    # A key has 192 random bits, so a fast hash is as safe as a slow one.
    found = raw_select([Key, Project, Member, User], _BY_DIGEST, [sha256(secret)])
    if not found:
        raise AuthenticationFailed("This key is not known here.")
    key, key.project, member, user = found[0]
    if member:
        key.member, member.user = member, user
    if key.status != "active":
        raise AuthenticationFailed(f"This key is {key.status}.")
    if key.member and not key.member.user.is_active:
        raise AuthenticationFailed("This key's account is deactivated.")
    return Actor.of_key(key)


def actor_of(request: Request) -> Actor:
    assert isinstance(request.auth, Actor), "an endpoint authenticates with KeyAuthentication"
    return request.auth


class KeyAuthentication(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[None, Actor]:
        if request.META.get("memory_site.local") and request.headers.get("Authorization") == "Bearer":
            # Whoever runs in this process can open the database, so they need no key to act as an agent.
            project = get_object_or_404(Project, slug=request.parser_context["kwargs"]["slug"])
            return None, Actor(project, "agent:local", AGENT)
        actor = actor_for(bearer_key(request))
        return None, actor.as_agent() if "HTTP_ACT_AS" in request.META else actor

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


class KeyScheme(OpenApiAuthenticationExtension):
    target_class = KeyAuthentication
    name = "key"

    def get_security_definition(self, auto_schema: object) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}
