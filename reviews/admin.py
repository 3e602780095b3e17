from collections.abc import Sequence

from django import forms
from django.contrib import admin, messages
from django.db.models import Model, QuerySet
from django.http import HttpRequest
from django.template.loader import render_to_string
from django.utils.html import format_html

from memory_site.lib import limits
from memory_site.lib.errors import Invalid
from memory_site.lib.forms import TextAreaField
from memory_site.lib.render.hidden import visible
from projects.actor import Actor
from projects.admin.base import ActionAdmin, Deletion, FieldNames, ReadOnlyAdmin, member_actor
from projects.admin.forms import ReviewForm
from projects.models import Project
from reviews.actions.bulk import decide_many
from reviews.actions.decide import decide
from reviews.actions.erase import erase_chunks
from reviews.actions.promote import kept_from
from reviews.actions.submit import DETAILS
from reviews.changes import Changes
from reviews.display import fields_of
from reviews.forms import bulk_decision
from reviews.models import (
    Chunk,
    Decision,
    Endorsement,
    Event,
    EventDetail,
    Feedback,
    KeptMemory,
    Revision,
    Run,
    Submission,
)
from reviews.models.decisions import CHOICES
from reviews.staleness import must_be_as_shown

MAX_LISTED_CHARS = 5_000


class DecideForm(ReviewForm):
    decision = forms.ChoiceField(choices=[("", "---------"), *CHOICES])
    reason = TextAreaField(max_length=limits.MAX_NOTE_LENGTH)

    def is_edited(self, name: str, field: forms.Field) -> bool:
        return False

    def latest_revision(self) -> int:
        return self.instance.latest.number

    def must_be_as_shown(self) -> None:
        must_be_as_shown(Changes(Actor.operator(self.instance.project)), self.instance, self.shown)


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
    fields = [*readonly_fields, "revision", "as_of", "decision", "reason"]
    list_display = ["id", "listed_content", "kind", "status", "agent", "file_path", "project", "number", "updated_at"]
    list_max_show_all = limits.MAX_BATCH_SIZE
    actions = ["approve", "reject"]
    list_filter = ["status", "kind", "uncertainty"]
    search_fields = ["title", "key", "label", "file_path", "agent"]

    def get_queryset(self, request: HttpRequest) -> QuerySet:
        # One query reads the text and the log's position, so the two agree.
        return super().get_queryset(request).select_related("project", "latest").defer("latest__folded")

    @admin.display(description="content", ordering="title")
    def listed_content(self, chunk: Chunk) -> str:
        """A row can be decided from the list only if all of it is shown there."""
        if len(chunk.latest.text) > MAX_LISTED_CHARS:
            return format_html("{} <em>Too long for the list: open it to decide.</em>", visible(chunk.title))
        seen = f"{chunk.pk}:{chunk.latest.number}:{chunk.project.event_count}"
        return format_html('{}<input type="hidden" name="seen" value="{}">', self.content(chunk), seen)

    @admin.display(description="revision")
    def number(self, chunk: Chunk) -> int:
        return chunk.latest.number

    @admin.action(description="Approve the revisions shown", permissions=["change"])
    def approve(self, request: HttpRequest, chunks: QuerySet[Chunk]) -> None:
        self._decide(request, chunks, "approve")

    @admin.action(description="Reject the revisions shown", permissions=["change"])
    def reject(self, request: HttpRequest, chunks: QuerySet[Chunk]) -> None:
        self._decide(request, chunks, "reject")

    def _decide(self, request: HttpRequest, chunks: QuerySet[Chunk], verdict: str) -> None:
        listed = request.POST.getlist("seen")
        seen = {each["id"]: each for each in bulk_decision(verdict, listed)["chunks"]} if listed else {}
        if chunks.exclude(pk__in=seen).exists():
            raise Invalid("Only chunks that this page shows whole can be decided.")
        for project in Project.objects.filter(pk__in=chunks.values("project")).order_by("id"):
            shown = [seen[pk] for pk in chunks.filter(project=project).values_list("id", flat=True)]
            results = decide_many(actor=member_actor(request, project), decision=verdict, chunks=shown)
            self.message_user(request, results.summary(), messages.WARNING if results.skipped else messages.SUCCESS)

    @admin.display
    def content(self, chunk: Chunk) -> str:
        return render_to_string("queue/fields.html", {"fields": fields_of(chunk, chunk.latest)})

    def get_fields(self, request: HttpRequest, obj: Model | None = None) -> FieldNames:
        return list(self.fields if self.has_change_permission(request, obj) else self.readonly_fields)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def save_model(self, request: HttpRequest, obj: Chunk, form: DecideForm, change: bool) -> None:
        given = form.cleaned_data
        actor = member_actor(request, obj.project)
        decide(actor=actor, chunk_id=obj.pk, decision=given["decision"], comment=given["reason"], **vars(form.shown))
        obj.refresh_from_db()
        if obj.endorsement_count:
            needed = f"{obj.endorsement_count} of the {obj.project.quorum} needed"
            self.report(request, messages.INFO, f"Your approval is recorded. The chunk has {needed}, and still waits.")

    def get_deleted_objects(self, objs: Sequence[Chunk] | QuerySet[Chunk], request: HttpRequest) -> Deletion:
        listed, counts, missing, protected = super().get_deleted_objects(objs, request)
        kept = [f"{memory}, kept from it: {memory.summary}" for memory in kept_from([chunk.pk for chunk in objs])]
        return [*listed, *kept], counts | ({"kept snippets and fixes": len(kept)} if kept else {}), missing, protected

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


@admin.register(KeptMemory)
class KeptMemoryAdmin(ReadOnlyAdmin):
    project_path = "memory__project"
    list_display = ["memory", "revision"]
    search_fields = ["memory__description"]


@admin.register(Endorsement)
class EndorsementAdmin(ReadOnlyAdmin):
    project_path = "chunk__project"
    list_display = ["chunk", "reviewer"]
    search_fields = ["reviewer"]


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
