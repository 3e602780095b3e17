"""What agents record. The admin reads it, and deletes it through the audited action."""

from typing import Any

from django.contrib import admin
from django.db.models import Model, QuerySet
from django.http import HttpRequest

from memory_site.lib.text import headline
from projects.actions.history import delete_history
from projects.admin.base import ActionAdmin, FieldNames, ReadOnlyAdmin, member_actor, visible_in_projects
from projects.models import Build, ClientState, Conversation, ImportedRow, Message, Receipt, Report, Tally, WorkflowNode
from projects.visibility import visible_conversations, visible_messages


class HistoryAdmin(ActionAdmin):
    has_add_permission = ReadOnlyAdmin.has_add_permission
    has_change_permission = ReadOnlyAdmin.has_change_permission

    def delete_model(self, request: HttpRequest, obj: Any) -> None:
        delete_history(actor=member_actor(request, obj.project), rows=self.model.objects.filter(pk=obj.pk))


@admin.register(Conversation)
class ConversationAdmin(HistoryAdmin):
    list_display = ["name", "project", "message_count", "updated_at"]
    list_filter = ["updated_at"]
    search_fields = ["name", "learner"]

    def get_queryset(self, request: HttpRequest) -> QuerySet:
        return visible_in_projects(request, super().get_queryset(request), visible_conversations)


@admin.register(Message)
class MessageAdmin(HistoryAdmin):
    list_display = ["id", "start", "role", "speaker", "project", "created_at"]
    list_filter = ["created_at"]
    search_fields = ["content", "speaker", "conversation__name"]

    def get_queryset(self, request: HttpRequest) -> QuerySet:
        return visible_in_projects(request, super().get_queryset(request), visible_messages)

    @admin.display
    def start(self, message: Message) -> str:
        return headline(message.content, 90)


@admin.register(Build)
class BuildAdmin(HistoryAdmin):
    list_display = ["summary", "project", "created_at"]
    list_filter = ["created_at"]
    search_fields = ["model", "stack"]


@admin.register(WorkflowNode)
class WorkflowNodeAdmin(HistoryAdmin):
    list_display = ["node", "workflow", "status", "project", "updated_at"]
    list_filter = ["status"]
    search_fields = ["workflow", "node", "code"]


@admin.register(ClientState)
class ClientStateAdmin(HistoryAdmin):
    list_display = ["key", "holder", "project", "updated_at"]
    search_fields = ["key", "holder"]


@admin.register(Report)
class ReportAdmin(ReadOnlyAdmin):
    project_path = "memory__project"
    list_display = ["memory", "worked", "reporter", "created_at"]
    list_filter = ["worked"]
    search_fields = ["reporter", "comment"]


@admin.register(Receipt, ImportedRow)
class ReceiptAdmin(ReadOnlyAdmin):
    list_display = ["__str__", "project"]
    search_fields = ["^key"]

    def get_fields(self, request: HttpRequest, obj: Model | None = None) -> FieldNames:
        return [name for name in super().get_fields(request) if name != "answer"]


@admin.register(Tally)
class TallyAdmin(ReadOnlyAdmin):
    list_display = ["source", "part", "subpart", "count", "project"]
    search_fields = ["source", "part"]
