from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest

from projects.actions.memory import add_memories, change_memory, erase_memories, revoke_memories
from projects.actor import Actor
from projects.admin.base import READ_ONLY_NUMBER, ActionAdmin, adopt, member_actor
from projects.forms import MEMORY_FORMS
from projects.gate import gate
from projects.models import Fix, Memory, Note, Snippet
from projects.models.content import CONTENT, IDENTITY

RECORD = ["status", "proposed_by", "approved_by", "approved_at", "created_at", "superseded_by"]


class MemoryAdminForm(forms.ModelForm):
    """The page's own form for the kind, so the admin cannot accept what the page refuses."""

    revision = forms.IntegerField(required=False, widget=READ_ONLY_NUMBER)

    def clean(self) -> dict[str, Any] | None:
        page_form = MEMORY_FORMS[self._meta.model.KIND](self.data, initial=self.initial)
        self.changes = page_form.changes()
        for field, errors in page_form.errors.items():
            if field not in self.errors:
                self.add_error(field if field in self.fields else None, [str(error) for error in errors])
        return super().clean()


@admin.register(Note, Snippet, Fix)
class MemoryAdmin(ActionAdmin):
    form = MemoryAdminForm
    list_display = ["id", "summary", "project", "status", "approved_by", "updated_at"]
    list_display_links = ["id", "summary"]
    list_filter = ["status"]
    list_select_related = ["project"]
    actions = ["revoke"]

    def get_search_fields(self, request: HttpRequest) -> list[str]:
        return [name for name in IDENTITY[self.model.KIND] if name != "tags"]

    def get_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        editable = ["revision"] if obj and self.has_change_permission(request, obj) else []
        return ["project", *CONTENT[self.model.KIND], *(RECORD if obj else []), *editable]

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> list[str]:
        return ["project", "supersedes", *RECORD] if obj else ["supersedes"]

    def get_form(self, request: HttpRequest, obj: Any = None, change: bool = False, **kwargs: Any) -> Any:
        form = super().get_form(request, obj, change, **kwargs)
        if obj:
            review = gate().reviews(Actor.operator(obj.project), [obj])[obj.pk]
            form.base_fields["revision"] = forms.IntegerField(initial=review.revision, widget=READ_ONLY_NUMBER)
        return form

    def formfield_for_dbfield(self, db_field: Any, request: Any, **kwargs: Any) -> Any:
        own = MEMORY_FORMS[self.model.KIND].base_fields.get(db_field.name)
        return own or super().formfield_for_dbfield(db_field, request, **kwargs)

    def save_model(self, request: HttpRequest, obj: Memory, form: Any, change: bool) -> None:
        actor = member_actor(request, obj.project)
        if change and not form.changes:
            return
        if change:
            seen = form.cleaned_data["revision"]
            outcome = change_memory(actor=actor, memory=obj, changes=form.changes, revision=seen)
        else:
            [outcome] = add_memories(actor=actor, kind=self.model.KIND, items=[form.changes])
        adopt(obj, outcome.memory)

    def delete_model(self, request: HttpRequest, obj: Memory) -> None:
        erase_memories(actor=member_actor(request, obj.project), ids=[obj.pk])

    @admin.action(description="Revoke the selected %(verbose_name_plural)s", permissions=["change"])
    def revoke(self, request: HttpRequest, memories: QuerySet[Memory]) -> None:
        for memory in memories:
            revoke_memories(actor=member_actor(request, memory.project), memories=[memory])
        self.message_user(request, "Revoked.", messages.SUCCESS)
