"""Learners themselves: describing, exporting and erasing them."""

from collections.abc import Sequence

from django.db.models import QuerySet, prefetch_related_objects
from drf_spectacular.utils import extend_schema
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from learners import inputs
from learners.actions.erase import erase_learner
from learners.actions.learners import describe_learners
from learners.api import serializers as outputs
from learners.export import export_learner
from learners.models import Learner
from learners.roster import visible_learners
from memory_site.lib.api.paging import ListQuery
from memory_site.lib.api.serializers import QuerySerializer, TextField
from memory_site.lib.types import Values
from projects.api.base import CollectionEndpoint
from projects.api.permissions import IsProjectKey


class LearnerQuery(ListQuery):
    learner = TextField(source="key")
    group = TextField(source="memberships__name")


class Learners(CollectionEndpoint):
    """Posting upserts on `learner`."""

    queryset = Learner.objects.none()
    serializer_class = outputs.LearnerSerializer
    input_class = inputs.LearnerInputSerializer
    query_class = LearnerQuery
    permission_classes = [IsProjectKey]

    def get_queryset(self) -> QuerySet[Learner]:
        return visible_learners(self.actor)

    def serialize(self, rows: Sequence[Learner]) -> list[Values]:
        prefetch_related_objects(rows, "memberships")
        return super().serialize(rows)

    def perform_create(self, items: list[Values]) -> tuple[list[Values], bool]:
        return self.upserted(describe_learners(actor=self.actor, items=items))

    def destroy(self, request: Request, **kwargs: object) -> Response:
        """Erase everything of theirs, and retrain the shared model without it. Owners only."""
        erase_learner(actor=self.actor, learner=self.get_object())
        return Response(status=204)

    @extend_schema(responses={200: dict})
    @action(["GET"], detail=True, query_class=QuerySerializer)
    def export(self, request: Request, **kwargs: object) -> Response:
        """Everything that is held about them."""
        return Response(export_learner(self.get_object()))
