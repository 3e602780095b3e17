"""Describes views in OpenAPI from the same serializers that check their input."""

from typing import Any

from drf_spectacular.openapi import AutoSchema
from drf_spectacular.utils import Direction, PolymorphicProxySerializer
from rest_framework import serializers

from memory_site.lib.api.problems import CONTENT_TYPE


class FieldErrorSerializer(serializers.Serializer[object]):
    field = serializers.CharField()
    detail = serializers.CharField()


class ProblemSerializer(serializers.Serializer[object]):
    """RFC 9457 problem details."""

    type = serializers.CharField()
    title = serializers.CharField()
    status = serializers.IntegerField()
    detail = serializers.CharField()
    errors = FieldErrorSerializer(many=True)  # type: ignore[assignment]


def one_or_many(serializer_class: Any) -> PolymorphicProxySerializer:
    name = serializer_class.__name__.removesuffix("Serializer") + "Batch"
    choices = [serializer_class, serializer_class(many=True)]
    return PolymorphicProxySerializer(name, choices, resource_type_field_name=None, many=False)


class Schema(AutoSchema):
    view: Any

    def get_tags(self) -> list[str]:
        return super().get_tags() or ["project"]

    def get_override_parameters(self) -> list[Any]:
        query_class = self.view.get_query_class()
        return [query_class] if query_class._declared_fields else []

    def get_request_serializer(self) -> Any:
        if self.view.action == "create":
            return one_or_many(self.view.input_class)
        return self.view.input_class

    def get_response_serializers(self) -> Any:
        if self.view.action == "create":
            answer = one_or_many(self.view.serializer_class)
            return {200: answer, 201: answer}
        return {204: None} if self.method == "DELETE" else {200: self.view.serializer_class}

    def _get_response_bodies(self, direction: Direction = "response") -> dict[str, Any]:
        problem = self.resolve_serializer(ProblemSerializer, direction).ref
        refused = {"description": "Refused; nothing was written.", "content": {CONTENT_TYPE: {"schema": problem}}}
        too_long = {"description": "The address is over 64 KiB. The server refuses it with no body."}
        return super()._get_response_bodies(direction) | {"414": too_long, "4XX": refused}

    def _map_serializer_field(self, field: serializers.Field, direction: Direction, *args: Any, **kwargs: Any) -> Any:
        schema = super()._map_serializer_field(field, direction, *args, **kwargs)
        # DRF forgets that a column may be blank when it makes its field read-only.
        if field.read_only and "enum" in (schema or {}) and isinstance(field.parent, serializers.ModelSerializer):
            column = getattr(field.parent.Meta.model, str(field.source), None)
            if hasattr(column, "field") and column.field.blank and "" not in schema["enum"]:  # type: ignore[union-attr]
                schema["enum"].append("")
        return schema

    def _map_basic_serializer(self, serializer: serializers.Serializer, direction: Direction) -> dict[str, Any]:
        schema = super()._map_basic_serializer(serializer, direction)
        return schema | {"additionalProperties": False} if schema and direction == "request" else schema
