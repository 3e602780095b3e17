from django.urls import path
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from memory_site.lib.api.serializers import AnyCaseChoiceField, InputSerializer, TextField
from memory_site.server.overview.contents import CLEARABLE, COUNTED, clear, statistics
from projects.api.base import Endpoint


class StatsSerializer(serializers.Serializer[object]):
    by_status = serializers.DictField(child=serializers.DictField(child=serializers.IntegerField()))
    database_bytes = serializers.IntegerField(help_text="Of the whole site's database.")

    def get_fields(self) -> dict[str, serializers.Field]:
        counted = [*CLEARABLE, *COUNTED, "workflows", "events"]
        return {name: serializers.IntegerField() for name in counted} | super().get_fields()


class Stats(Endpoint):
    serializer_class = StatsSerializer

    def show(self, request: Request, **kwargs: object) -> Response:
        """How much the project holds. `chunks` includes the reviews of memory."""
        return self.respond(statistics(self.actor.project))


class ClearInputSerializer(InputSerializer):
    confirm = TextField(required=True, help_text="The project's slug.")
    kinds = serializers.ListField(
        child=AnyCaseChoiceField(CLEARABLE), min_length=1, required=False, help_text="All by default."
    )


class ClearedSerializer(serializers.Serializer[object]):
    erased = serializers.DictField(child=serializers.IntegerField())


class Clear(Endpoint):
    input_class = ClearInputSerializer
    serializer_class = ClearedSerializer

    def clear(self, request: Request, **kwargs: object) -> Response:
        """Erase the project's contents for good. Members, keys and the audit log stay."""
        return self.respond({"erased": clear(actor=self.actor, **self.get_validated_data())})


urlpatterns = [
    path("stats/", Stats.as_view({"get": "show"}), name="stats"),
    path("clear/", Clear.as_view({"post": "clear"}), name="clear"),
]
