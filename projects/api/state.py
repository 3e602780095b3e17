from django.db.models import QuerySet
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from memory_site.lib.api.paging import ListQuery
from memory_site.lib.api.serializers import TextField, WrittenSerializer
from memory_site.lib.types import Values
from projects.actions.state import forget_state, store_state
from projects.api.base import CollectionEndpoint
from projects.inputs import StateInputSerializer
from projects.models import ClientState


class StateSerializer(WrittenSerializer, serializers.ModelSerializer[ClientState]):
    class Meta:
        model = ClientState
        exclude = ["project", "holder"]


class StateQuery(ListQuery):
    key = TextField()


class State(CollectionEndpoint):
    """Values that belong to the key's holder. Posting upserts on `key`."""

    queryset = ClientState.objects.none()
    serializer_class = StateSerializer
    input_class = StateInputSerializer
    query_class = StateQuery

    def get_queryset(self) -> QuerySet[ClientState]:
        return self.actor.project.state.filter(holder=self.actor.identity)

    def perform_create(self, items: list[Values]) -> tuple[list[Values], bool]:
        return self.upserted(store_state(actor=self.actor, items=items))

    def destroy(self, request: Request, **kwargs: object) -> Response:
        forget_state(actor=self.actor, pk=self.get_object().pk)
        return Response(status=204)
