from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db.models import OuterRef, QuerySet, Subquery
from django.http import HttpRequest
from django.utils.html import format_html, format_html_join

from memory_site.lib import limits
from memory_site.lib.errors import Invalid
from memory_site.lib.forms import Lines
from memory_site.lib.render.code import highlight
from memory_site.lib.render.hidden import visible
from projects.admin.base import READ_ONLY_NUMBER, ActionAdmin, ReadOnlyAdmin, member_actor
from projects.models import Project
from reviews.actions.bulk import decide_many
from reviews.actions.decide import decide
from reviews.actions.erase import erase_chunks
from reviews.actions.submit import DETAILS
from reviews.forms import bulk_decision
from reviews.models import Chunk, Decision, Event, EventDetail, Feedback, Revision, Run, Submission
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
    list_display = ["id", "heading", "kind", "status", "agent", "file_path", "project", "revision", "updated_at"]
    list_max_show_all = limits.BATCH
    actions = ["approve", "reject"]
    list_display_links = ["id", "heading"]
    list_filter = ["status", "kind", "uncertainty"]
    list_select_related = ["project"]
    search_fields = ["title", "key", "label", "file_path", "agent"]

    def get_queryset(self, request: Any) -> QuerySet[Any]:
        number = Revision.objects.filter(pk=OuterRef("latest")).values("number")
        return super().get_queryset(request).annotate(number=Subquery(number))

    @admin.display(description="title", ordering="title")
    def heading(self, chunk: Chunk) -> str:
        return visible(chunk.title)

    @admin.display
    def revision(self, chunk: Any) -> str:
        return format_html('{1}<input type="hidden" name="seen" value="{0}:{1}">', chunk.pk, chunk.number)

    @admin.action(description="Approve the revisions shown", permissions=["change"])
    def approve(self, request: HttpRequest, chunks: QuerySet[Chunk]) -> None:
        self._decide(request, chunks, "approve")

    @admin.action(description="Reject the revisions shown", permissions=["change"])
    def reject(self, request: HttpRequest, chunks: QuerySet[Chunk]) -> None:
        self._decide(request, chunks, "reject")

    def _decide(self, request: HttpRequest, chunks: QuerySet[Chunk], verdict: str) -> None:
        seen = {each["id"]: each for each in bulk_decision(verdict, request.POST.getlist("seen"))["chunks"]}
        if chunks.exclude(pk__in=seen).exists():
            raise Invalid("Only the chunks on this page can be decided.")
        for project in Project.objects.filter(pk__in=chunks.values("project")).order_by("id"):
            shown = [seen[pk] for pk in chunks.filter(project=project).values_list("id", flat=True)]
            results = decide_many(actor=member_actor(request, project), decision=verdict, chunks=shown)
            self.message_user(request, str(results), messages.WARNING if results.skipped else messages.SUCCESS)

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


@admin.register(Feedback)
class FeedbackAdmin(ReadOnlyAdmin):
    list_display = ["seq", "submitter", "project"]
    list_select_related = ["project"]
    search_fields = ["submitter"]
