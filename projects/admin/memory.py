from typing import Any
from uuid import UUID

from django import forms
from django.contrib import admin, messages
from django.db.models import Field, Model, QuerySet
from django.http import HttpRequest
from django.utils.html import format_html

from memory_site.lib.forms import form_field_for
from memory_site.lib.render.hidden import visible
from memory_site.lib.types import Values
from projects.actions.memory import add_memories, change_memory, erase_memories, revoke_memories
from projects.actor import Actor
from projects.admin.base import ActionAdmin, FieldNames, adopt, member_actor
from projects.admin.forms import ReviewForm
from projects.forms import MEMORY_FORMS
from projects.gate import Shown, gate
from projects.models import Fix, Memory, Note, Project, Snippet
from projects.models.content import IDENTITY
from projects.views.saving import UNCHANGED, what_follows, what_saving_does

RECORD = ["status", "proposed_by", "approved_by", "approved_at", "created_at", "replaces", "replaced_by"]


class MemoryAdminForm(ReviewForm):
    """The page's own form for the kind, so the admin cannot accept what the page refuses."""

    def clean(self) -> Values | None:
        page_form = MEMORY_FORMS[self._meta.model.KIND](self.data, initial=self.initial)
        self.changes = page_form.changes() or {}
        for field, errors in page_form.errors.items():
            if field not in self.errors:
                self.add_error(field if field in self.fields else None, [str(error) for error in errors])
        return super().clean()

    def latest_revision(self) -> int:
        return gate().reviews(Actor.operator(self.instance.project), [self.instance])[self.instance.pk].revision

    def must_be_as_shown(self) -> None:
        gate().must_be_as_shown(Actor.operator(self.instance.project), self.instance, self.shown)


@admin.register(Note, Snippet, Fix)
class MemoryAdmin(ActionAdmin):
    form = MemoryAdminForm
    list_display = ["id", "shown_summary", "project", "status", "approved_by", "updated_at"]
    list_display_links = ["id", "shown_summary"]
    list_filter = ["status"]
    actions = ["revoke"]

    def get_search_fields(self, request: HttpRequest) -> list[str]:
        return [name for name in IDENTITY[self.model.KIND] if name != "tags"]

    def get_fields(self, request: HttpRequest, obj: Model | None = None) -> FieldNames:
        fields: FieldNames = ["project", *(name for name in self.model.content_fields if name != "supersedes")]
        if obj is None:
            return fields
        if self.has_change_permission(request, obj):
            return ["saving", *fields, *RECORD, "revision", "as_of"]
        return [*fields, *RECORD]

    def get_readonly_fields(self, request: HttpRequest, obj: Model | None = None) -> list[str]:
        return ["saving", "project", *RECORD] if obj else []

    def get_queryset(self, request: HttpRequest) -> QuerySet:
        return super().get_queryset(request).select_related("project")  # its log's position, read with the row

    @admin.display(description="before you save")
    def saving(self, memory: Memory) -> str:
        return what_saving_does(memory)

    def replaces(self, memory: Memory) -> str:
        return _named(memory.project, memory.supersedes)

    def replaced_by(self, memory: Memory) -> str:
        return _named(memory.project, memory.superseded_by)

    @admin.display(description="summary")
    def shown_summary(self, memory: Memory) -> str:
        as_of = format_html('<input type="hidden" name="as_of-{}" value="{}">', memory.pk, memory.project.event_count)
        return visible(memory.summary) + as_of

    def formfield_for_dbfield(self, db_field: Field, request: HttpRequest, **kwargs: Any) -> forms.Field | None:
        if db_field.name in self.model.content_fields:
            return form_field_for(db_field)
        return super().formfield_for_dbfield(db_field, request, **kwargs)

    def save_model(self, request: HttpRequest, obj: Memory, form: MemoryAdminForm, change: bool) -> None:
        actor = member_actor(request, obj.project)
        if change and not form.changes:
            self.report(request, *UNCHANGED)
            return
        if change:
            outcome = change_memory(actor=actor, memory=obj, changes=form.changes, shown=form.shown)
        else:
            [outcome] = add_memories(actor=actor, kind=self.model.KIND, items=[form.changes])
        adopt(obj, outcome.memory)
        if outcome.created or outcome.changed:
            self.report(request, *what_follows(actor, f"Saved {obj}.", obj))
        else:
            self.report(request, messages.INFO, f"Nothing was changed: {obj} has that text, and is {obj.state}.")

    def delete_model(self, request: HttpRequest, obj: Memory) -> None:
        erase_memories(actor=member_actor(request, obj.project), ids=[obj.pk])

    @admin.action(description="Revoke the selected %(verbose_name_plural)s", permissions=["change"])
    def revoke(self, request: HttpRequest, memories: QuerySet[Memory]) -> None:
        for project in Project.objects.filter(pk__in=memories.values("project")).order_by("id"):
            actor, chosen = member_actor(request, project), list(memories.filter(project=project))
            # Rows on other pages were not shown, so only those on this one can have gone stale.
            shown = {
                pk: Shown(
                    review.revision, int(as_of) if (as_of := request.POST.get(f"as_of-{pk}", "")).isdecimal() else None
                )
                for pk, review in gate().reviews(actor, chosen).items()
            }
            revoke_memories(actor=actor, memories=chosen, shown=shown)
        self.message_user(request, "Revoked.", messages.SUCCESS)


def _named(project: Project, uid: UUID | None) -> str:
    return str(Memory.objects.filter(project=project, uid=uid).first() or "an erased memory") if uid else "-"
