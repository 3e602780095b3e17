"""Workflow nodes, and where a workflow resumes."""

from django.db.models import QuerySet
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from memory_site.lib import limits
from memory_site.lib.api.paging import DEFAULT_SIZE, ListQuery, page_response
from memory_site.lib.api.serializers import (
    AnyCaseChoiceField,
    Base64Field,
    CountField,
    QuerySerializer,
    TextField,
    UTCDateTimeField,
    WrittenSerializer,
)
from memory_site.lib.types import Values
from projects.actions.workflows import store_nodes
from projects.api.base import CollectionEndpoint, ListEndpoint
from projects.api.history import Deletable
from projects.inputs import NodeInputSerializer
from projects.models import NodeStatus, WorkflowNode
from projects.workflows import Workflow, page_of_workflows


class NodeSerializer(WrittenSerializer, serializers.ModelSerializer[WorkflowNode]):
    dependencies = serializers.ListField(child=serializers.CharField())
    result_base64 = Base64Field(source="result_bytes", allow_null=True)

    class Meta:
        model = WorkflowNode
        exclude = ["project", "result_bytes"]


class NodeQuery(ListQuery):
    workflow = TextField()
    node = TextField()
    status = AnyCaseChoiceField(NodeStatus.values)


class Nodes(Deletable, CollectionEndpoint):
    """Posting upserts on `workflow` and `node`; fields left out are kept."""

    queryset = WorkflowNode.objects.none()
    serializer_class = NodeSerializer
    input_class = NodeInputSerializer
    query_class = NodeQuery
    selective_filters = ("workflow",)

    def get_queryset(self) -> QuerySet[WorkflowNode]:
        return self.actor.project.workflow_nodes.all()

    def perform_create(self, items: list[Values]) -> tuple[list[Values], bool]:
        return self.upserted(store_nodes(actor=self.actor, items=items))


class WorkflowSerializer(serializers.Serializer[object]):
    workflow = serializers.CharField()
    nodes = serializers.IntegerField()
    pending = serializers.IntegerField()
    running = serializers.IntegerField()
    completed = serializers.IntegerField()
    failed = serializers.IntegerField()
    updated_at = UTCDateTimeField(source="changed_at", required=True)


class WorkflowQuery(QuerySerializer):
    limit = CountField(1, limits.MAX_PAGE_SIZE, default=DEFAULT_SIZE)
    cursor = TextField()


class ResumeQuery(QuerySerializer):
    workflow = TextField(required=True)


class ResumeSerializer(serializers.Serializer[Workflow]):
    workflow = serializers.CharField(source="name")
    nodes = serializers.ListField(source="to_run", child=serializers.CharField(), help_text="In a runnable order.")
    missing = serializers.ListField(child=serializers.CharField(), help_text="Dependencies that were never stored.")
    counts = serializers.DictField(child=serializers.IntegerField())


class Workflows(ListEndpoint):
    queryset = WorkflowNode.objects.none()
    serializer_class = WorkflowSerializer
    query_class = WorkflowQuery

    def list(self, request: Request, **kwargs: object) -> Response:
        """Workflows by name, with their nodes counted by status."""
        rows, cursor = page_of_workflows(self.actor.project, self.query.get("cursor"), self.query["limit"])
        return page_response(request, self.serialize(rows), cursor)

    @action(["GET"], detail=False, query_class=ResumeQuery, serializer_class=ResumeSerializer)
    def resume(self, request: Request, **kwargs: object) -> Response:
        """The nodes that have not completed, and all that depend on them."""
        return self.respond(Workflow.load(self.actor.project, self.query["workflow"]))
