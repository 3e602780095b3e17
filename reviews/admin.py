from typing import Any

from django import forms
from django.contrib import admin
from django.http import HttpRequest
from django.utils.html import format_html_join

from memory_site.lib import limits
from memory_site.lib.forms import Lines
from memory_site.lib.render.code import highlight
from projects.admin.base import READ_ONLY_NUMBER, ActionAdmin, ReadOnlyAdmin, member_actor
from reviews.actions.decide import decide
from reviews.actions.erase import erase_chunks
from reviews.actions.submit import DETAILS
from reviews.models import Chunk, Decision, Event, EventDetail, Revision, Run, Submission
from reviews.models.decisions import CHOICES


class DecideForm(forms.ModelForm):
    decision = forms.ChoiceField(choices=[("", "---------"), *CHOICES])
    reason = Lines(max_length=limits.NOTE)
    seen = forms.IntegerField(label="Revision", widget=READ_ONLY_NUMBER)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial["seen"] = self.instance.latest.number


@admin.register(Chunk)
class ChunkAdmin(ActionAdmin):
    """Saving a chunk decides on the revision that the page showed."""

    form = DecideForm
    readonly_fields = [
        "project",
        "kind",
        "file_path",
        "key",
        *DETAILS,
        "status",
        "content",
        "reviewed_by",
        "reviewed_at",
    ]
    fields = [*readonly_fields, "seen", "decision", "reason"]
    list_display = ["id", "title", "kind", "status", "agent", "file_path", "project", "updated_at"]
    list_display_links = ["id", "title"]
    list_filter = ["status", "kind", "uncertainty"]
    list_select_related = ["project"]
    search_fields = ["title", "key", "label", "file_path", "agent"]

    @admin.display
    def content(self, chunk: Chunk) -> str:
        parts = ((name, highlight(str(value))) for name, value in chunk.latest.content.items() if value)
        return format_html_join("", "<p><strong>{}</strong></p>{}", parts)

    def get_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        return self.fields if self.has_change_permission(request, obj) else self.readonly_fields

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def save_model(self, request: HttpRequest, obj: Chunk, form: Any, change: bool) -> None:
        given = form.cleaned_data
        actor = member_actor(request, obj.project)
        decide(
            actor=actor, chunk_id=obj.pk, decision=given["decision"], revision=given["seen"], comment=given["reason"]
        )

    def delete_model(self, request: HttpRequest, obj: Chunk) -> None:
        erase_chunks(actor=member_actor(request, obj.project), ids=[obj.pk])


@admin.register(Revision)
class RevisionAdmin(ReadOnlyAdmin):
    project_path = "chunk__project"
    list_display = ["__str__", "author", "is_edit", "digest", "created_at"]
    list_filter = ["is_edit"]
    search_fields = ["text", "author", "^digest"]
    ordering = ["-chunk_id", "-number"]


@admin.register(Run)
class RunAdmin(ReadOnlyAdmin):
    project_path = "revision__chunk__project"
    list_display = ["revision", "execution_status"]
    list_filter = [("error", admin.EmptyFieldListFilter)]
    search_fields = ["execution_status", "output", "error"]


@admin.register(Submission)
class SubmissionAdmin(ReadOnlyAdmin):
    project_path = "chunk__project"
    list_display = ["chunk", "number", "submitter"]
    search_fields = ["submitter"]


@admin.register(Decision)
class DecisionAdmin(ReadOnlyAdmin):
    project_path = "chunk__project"
    list_display = ["__str__", "reviewer", "undone", "created_at"]
    list_filter = ["verdict", "undone"]
    search_fields = ["reviewer", "comment"]


@admin.register(Event)
class EventAdmin(ReadOnlyAdmin):
    list_display = ["seq", "project", "action", "actor", "created_at"]
    list_filter = ["created_at"]
    search_fields = ["action", "actor", "^hash"]


@admin.register(EventDetail)
class EventDetailAdmin(ReadOnlyAdmin):
    project_path = "chunk__project"
    list_display = ["event", "chunk"]
    search_fields = ["text"]
