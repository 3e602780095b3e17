"""The project itself, its members and its keys."""

from django.db import transaction
from django.db.models import QuerySet
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from memory_site.lib.types import Values
from projects.actions.invitations import invitation_path
from projects.actions.keys import create_key, revoke_key
from projects.actions.members import add_member, remove_member
from projects.actions.projects import change_settings
from projects.api.base import CollectionEndpoint, Endpoint
from projects.api.serializers import NameField
from projects.inputs import NewKeySerializer, NewMemberSerializer, SettingsSerializer
from projects.models import Key, Member, Project
from projects.visibility import visible_keys


class ProjectSerializer(serializers.ModelSerializer[Project]):
    shared = serializers.CharField(source="shared.slug", allow_null=True)
    warning = serializers.CharField(source="quorum_warning", help_text="Empty, unless the quorum cannot be met.")

    class Meta:
        model = Project
        fields = ["id", "slug", "name", "review_policy", "quorum", "redact", "shared", "created_at", "warning"]


class ProjectEndpoint(Endpoint):
    """The project and its settings."""

    serializer_class = ProjectSerializer
    input_class = SettingsSerializer

    def retrieve(self, request: Request, **kwargs: object) -> Response:
        return self.respond(self.actor.project)

    def partial_update(self, request: Request, **kwargs: object) -> Response:
        return self.respond(change_settings(actor=self.actor, **self.get_validated_data()))


class MemberSerializer(serializers.ModelSerializer[Member]):
    username = serializers.CharField(source="user.username")
    groups = serializers.ListField(child=serializers.CharField())
    invitation = serializers.URLField(required=False, allow_null=True, help_text="Only when adding someone.")

    class Meta:
        model = Member
        fields = ["id", "username", "role", "groups", "created_at", "invitation"]


class Members(CollectionEndpoint):
    """People and their roles. An owner adds someone, or changes their role, by posting."""

    queryset = Member.objects.none()
    serializer_class = MemberSerializer
    input_class = NewMemberSerializer
    keeps_receipts = False  # the answer holds an invitation; and posting twice changes nothing

    def get_queryset(self) -> QuerySet[Member]:
        self.actor.must_be_person()
        return self.actor.project.members.select_related("user")

    @transaction.atomic
    def perform_create(self, items: list[Values]) -> tuple[list[Values], bool]:
        added = [add_member(actor=self.actor, **item) for item in items]
        answers = self.serialize([member for member, _ in added])
        for answer, (member, _) in zip(answers, added, strict=True):
            path = invitation_path(actor=self.actor, member=member)
            answer["invitation"] = path and self.request.build_absolute_uri(path)
        return answers, any(joined for _, joined in added)

    def destroy(self, request: Request, **kwargs: object) -> Response:
        remove_member(actor=self.actor, member=self.get_object())
        return Response(status=204)


class KeySerializer(serializers.ModelSerializer[Key]):
    holder = serializers.CharField()
    made_by = NameField(help_text="An agent's key is revoked when its maker stops being an owner.")
    status = serializers.ChoiceField(["active", "expired", "revoked"])
    key = serializers.CharField(required=False, help_text="The secret, only in the answer that creates it.")

    class Meta:
        model = Key
        fields = [
            "id",
            "prefix",
            "holder",
            "agent",
            "learner",
            "made_by",
            "status",
            "created_at",
            "expires_at",
            "revoked_at",
            "key",
        ]


class Keys(CollectionEndpoint):
    """Owners see every key, other members their own. Deleting a key revokes it."""

    queryset = Key.objects.none()
    serializer_class = KeySerializer
    input_class = NewKeySerializer
    keeps_receipts = False  # the answer holds the secret

    def get_queryset(self) -> QuerySet[Key]:
        return visible_keys(self.actor)

    @transaction.atomic
    def perform_create(self, items: list[Values]) -> tuple[list[Values], bool]:
        made = [create_key(actor=self.actor, **item) for item in items]
        return [self.serialize([key])[0] | {"key": secret} for key, secret in made], bool(made)

    def destroy(self, request: Request, **kwargs: object) -> Response:
        revoke_key(actor=self.actor, key=self.get_object())
        return Response(status=204)
