from collections.abc import Sequence
from copy import deepcopy
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.contrib.auth.admin import UserAdmin
from django.contrib.auth.models import User
from django.db.models import Field, Model, QuerySet
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse

from memory_site.lib.forms import changed_values
from projects.actions.grants import grants_of
from projects.actions.keys import create_key, revoke_key
from projects.actions.members import change_member, invite_member, remove_member, shut_out_former_owners
from projects.actions.projects import change_settings, create_project, delete_project
from projects.actor import Actor
from projects.admin.base import ActionAdmin, Deletion, FieldNames, adopt, managing_actor, member_actor
from projects.admin.forms import ActionForm
from projects.forms import KeyForm, KeyRequestForm, reachable_quorum
from projects.inputs import SettingsSerializer
from projects.models import Key, Member, Project, Role
from projects.views.access import user_of


class ProjectForm(ActionForm):
    def clean_quorum(self) -> int | None:
        return reachable_quorum(self.instance, self.cleaned_data["quorum"])


class AgentKeyForm(ActionForm, KeyRequestForm):
    pass


@admin.register(Project)
class ProjectAdmin(ActionAdmin):
    form = ProjectForm
    project_path = "pk"
    list_display = ["slug", "name", "review_policy", "event_count", "created_at"]
    list_filter = ["review_policy"]
    search_fields = ["slug", "name"]

    def get_fields(self, request: HttpRequest, obj: Model | None = None) -> FieldNames:
        return (
            [*SettingsSerializer._declared_fields, *self.get_readonly_fields(request, obj)] if obj else ["slug", "name"]
        )

    def get_readonly_fields(self, request: HttpRequest, obj: Model | None = None) -> list[str]:
        return ["slug", "chain_id", "event_count", "created_at"] if obj else []

    def save_model(self, request: HttpRequest, obj: Project, form: forms.ModelForm, change: bool) -> None:
        if change:
            changes = changed_values(form)
            if changes.get("shared"):
                changes["shared"] = changes["shared"].slug
            # Opening one project's memory to another takes their owner, whoever else manages them.
            actor = member_actor(request, obj) if changes.get("shared") else managing_actor(request, obj)
            change_settings(actor=actor, **changes)
        else:
            adopt(obj, create_project(slug=obj.slug, name=obj.name, owner=user_of(request)))

    def delete_model(self, request: HttpRequest, obj: Project) -> None:
        delete_project(actor=managing_actor(request, obj), confirm=obj.slug)


@admin.register(Member)
class MemberAdmin(ActionAdmin):
    fields = ["project", "user", "role", "groups"]
    list_display = ["user", "project", "role", "created_at"]
    list_filter = ["role"]
    search_fields = ["user__username", "project__slug"]

    def get_readonly_fields(self, request: HttpRequest, obj: Model | None = None) -> list[str]:
        return ["project", "user"] if obj else []

    def save_model(self, request: HttpRequest, obj: Member, form: forms.ModelForm, change: bool) -> None:
        actor, groups = managing_actor(request, obj.project), obj.groups or []
        if change:
            adopt(obj, change_member(actor=actor, member=obj, role=obj.role, groups=groups))
        else:
            adopt(obj, invite_member(actor=actor, username=obj.user.username, role=obj.role, groups=groups))

    def get_deleted_objects(self, objs: Sequence[Member] | QuerySet[Member], request: HttpRequest) -> Deletion:
        _, counts, missing, protected = super().get_deleted_objects(objs, request)
        listed = [f"{each}, which ends {ends}" if (ends := grants_of(each)) else str(each) for each in objs]
        return listed, counts, missing, protected

    def delete_model(self, request: HttpRequest, obj: Member) -> None:
        remove_member(actor=managing_actor(request, obj.project), member=obj)


@admin.register(Key)
class KeyAdmin(ActionAdmin):
    """Adds agents' keys. A member's key decides in their name, so they make their own."""

    form = AgentKeyForm
    list_display = ["prefix", "holder", "project", "status", "made_by", "created_at", "expires_at"]
    list_filter = [("revoked_at", admin.EmptyFieldListFilter)]
    list_select_related = ["project", "member__user"]
    search_fields = ["prefix", "agent", "member__user__username"]
    actions = ["revoke"]

    def get_fields(self, request: HttpRequest, obj: Model | None = None) -> FieldNames:
        return [
            "project",
            "agent",
            "learner",
            "expires_at",
            *(["member", "prefix", "made_by", "revoked_at"] if obj else ["nonce"]),
        ]

    def has_change_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        return obj is None and super().has_change_permission(request)

    def has_delete_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        return False

    def formfield_for_dbfield(self, db_field: Field, request: HttpRequest, **kwargs: Any) -> forms.Field | None:
        if db_field.name == "expires_at":
            return deepcopy(KeyForm.base_fields["expires_at"])
        return super().formfield_for_dbfield(db_field, request, **kwargs)

    def save_model(self, request: HttpRequest, obj: Key, form: AgentKeyForm, change: bool) -> None:
        # An owner's key ends with their ownership, so it is made in that role even by a superuser.
        is_owner = obj.project.members.filter(user=user_of(request), role=Role.OWNER).exists()
        actor = member_actor(request, obj.project) if is_owner else managing_actor(request, obj.project)
        key, request.new_secret = create_key(  # type: ignore[attr-defined]
            actor=actor, agent=obj.agent, learner=obj.learner, expires_at=obj.expires_at, seed=form.seed(request)
        )
        adopt(obj, key)

    def response_add(self, request: HttpRequest, obj: Key, post_url_continue: str | None = None) -> HttpResponse:
        # A message would pass the secret through a cookie.
        secret = request.new_secret  # type: ignore[attr-defined]
        context = {"title": "Copy the key now: it is not shown again", "secret": secret}
        return TemplateResponse(request, "admin/new_key.html", self.admin_site.each_context(request) | context)

    @admin.action(description="Revoke the selected keys", permissions=["change"])
    def revoke(self, request: HttpRequest, keys: QuerySet[Key]) -> None:
        for key in keys:
            revoke_key(actor=managing_actor(request, key.project), key=key)
        self.message_user(request, "Revoked.", messages.SUCCESS)


admin.site.unregister(User)


@admin.register(User)
class AccountAdmin(UserAdmin):
    def get_readonly_fields(self, request: HttpRequest, obj: Model | None = None) -> list[str]:
        return ["username", "last_login", "date_joined"] if obj else []  # history names people by their username

    get_deleted_objects = ActionAdmin.get_deleted_objects
    delete_queryset = ActionAdmin.delete_queryset

    def save_model(self, request: HttpRequest, obj: User, form: forms.ModelForm, change: bool) -> None:
        super().save_model(request, obj, form, change)
        if "is_active" in form.changed_data and not obj.is_active:
            for member in obj.memberships.filter(role=Role.OWNER).select_related("project"):
                with member.project.writing():
                    shut_out_former_owners(Actor.operator(member.project, user_of(request).username))
        if {"is_active", "is_superuser"} & set(form.changed_data) and not (obj.is_active and obj.is_superuser):
            self._revoke_keys_made_here(request, obj)

    def _revoke_keys_made_here(self, request: HttpRequest, user: User) -> None:
        for key in Key.objects.filter(made_by=f"system:{user.username}", member=None).select_related("project"):
            revoke_key(actor=Actor.operator(key.project, user_of(request).username), key=key)

    def delete_model(self, request: HttpRequest, obj: User) -> None:
        self._revoke_keys_made_here(request, obj)
        for member in obj.memberships.select_related("project"):
            remove_member(actor=Actor.operator(member.project, user_of(request).username), member=member)
        User.objects.filter(pk=obj.pk).delete()
