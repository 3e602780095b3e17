"""Strict input: unknown fields and wrong types are refused, and text is kept exactly as sent."""

import base64
import math
from collections.abc import Callable, Mapping, Sequence
from datetime import UTC, datetime
from types import UnionType
from typing import Any, TypeVar, cast

from django.db import models
from django.http import QueryDict
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers
from rest_framework.exceptions import ValidationError

from memory_site.lib import limits
from memory_site.lib.api.problems import flatten
from memory_site.lib.errors import Invalid
from memory_site.lib.fields import NameListField
from memory_site.lib.types import Values

S = TypeVar("S", bound=serializers.BaseSerializer)

_instances: dict[tuple[type, bool], serializers.BaseSerializer] = {}
_JSON_TYPES: list[tuple[type | UnionType, tuple[type, ...], str]] = [
    (serializers.CharField | serializers.DateTimeField, (str,), "a string"),
    (serializers.BooleanField, (bool,), "true or false"),
    (serializers.IntegerField, (int,), "a whole number"),
    (serializers.FloatField, (int, float), "a number"),
]


class TextField(serializers.CharField):
    """Text that keeps its white space. It may be empty unless it is required."""

    def __init__(self, max_length: int = limits.MAX_NAME_LENGTH, *, required: bool = False, **options: Any) -> None:
        options.setdefault("allow_blank", not required)
        super().__init__(max_length=max_length, required=required, trim_whitespace=False, **options)

    def to_internal_value(self, data: object) -> str:
        if not isinstance(data, str):
            raise ValidationError("Expected a string.")
        if not self.allow_blank and data.isspace():
            self.fail("blank")
        return data


class AnyCaseChoiceField(serializers.ChoiceField):
    """Ignores letter case, and lists the choices when it refuses."""

    def __init__(self, choices: Sequence[str | tuple[str, str]], *, required: bool = False, **options: Any) -> None:
        super().__init__(choices, required=required, **options)

    def to_internal_value(self, data: object) -> str:
        word = data.strip().lower() if isinstance(data, str) else None
        if word in self.choices or (word == "" and self.allow_blank):
            return str(word)
        raise ValidationError(f"{repr(data)[:60]} is not one of: {', '.join(self.choices)}.")


class UTCDateTimeField(serializers.DateTimeField):
    """ISO 8601; a time without an offset is UTC."""

    def __init__(self, *, required: bool = False, **options: Any) -> None:
        super().__init__(required=required, default_timezone=UTC, **options)  # pages use it too, in a reader's zone

    def to_representation(self, value: datetime) -> str:
        return value.isoformat().replace("+00:00", "Z")


class NumberField(serializers.FloatField):
    def __init__(self, min_value: float = 0, max_value: float = 1, **options: Any) -> None:
        options.setdefault("required", False)
        super().__init__(min_value=min_value, max_value=max_value, **options)

    def to_internal_value(self, data: float | str) -> float:
        number = super().to_internal_value(data)
        return self.fail("invalid") if math.isnan(number) else number


@extend_schema_field({"type": "string", "format": "byte"})
class Base64Field(serializers.Field):
    """Binary data as base64."""

    def to_internal_value(self, data: str) -> bytes:
        try:
            return base64.b64decode(data, validate=True)
        except (TypeError, ValueError):
            raise ValidationError("Expected base64.") from None

    def to_representation(self, value: bytes) -> str:
        return base64.b64encode(value).decode()


class CountField(serializers.IntegerField):
    def __init__(self, min_value: int = 0, max_value: int = 2**31 - 1, **options: Any) -> None:
        options.setdefault("required", False)
        super().__init__(min_value=min_value, max_value=max_value, **options)


class IdField(CountField):
    def __init__(self, **options: Any) -> None:
        super().__init__(1, 2**53, **options)


class WrittenSerializer(serializers.Serializer[object]):
    """A row as a write answers with it."""

    redacted = serializers.ListField(
        child=serializers.CharField(), required=False, help_text="After a write: the kinds of credential replaced."
    )


class InputSerializer(serializers.Serializer[object]):
    """A JSON object. Null counts as left out, unless null has a meaning for the field."""

    def to_internal_value(self, data: object) -> Values:
        if not isinstance(data, Mapping):
            raise ValidationError({"non_field_errors": ["Expected a JSON object."]})
        fields = self.fields
        if errors := {name: [fault] for name in data if (fault := self.fault(name, data[name]))}:
            raise ValidationError(errors)
        given = {name: value for name, value in data.items() if value is not None or fields[name].allow_null}
        return super().to_internal_value(given)

    def fault(self, name: str, value: object) -> str | None:
        if name not in self.fields:
            return f"Unknown field. The fields are: {', '.join(self.fields) or 'none'}."
        for kind, types, expected in _JSON_TYPES:
            if value is not None and isinstance(self.fields[name], kind) and type(value) not in types:
                return f"Expected {expected}."
        return None


class ModelInputSerializer(InputSerializer, serializers.ModelSerializer[models.Model]):
    """Input whose lengths, ranges and choices are those of a model's fields."""

    def get_validators(self) -> list[Callable[..., None]]:
        return []  # actions upsert, so uniqueness is theirs to handle

    def build_standard_field(
        self, field_name: str, model_field: models.Field
    ) -> tuple[type[serializers.Field], Values]:
        field_class, options = super().build_standard_field(field_name, model_field)
        kept = {"required": options.get("required", True), "allow_null": model_field.null}
        kept |= {"help_text": model_field.help_text or None}
        if model_field.choices:
            return AnyCaseChoiceField, kept | {"choices": model_field.choices, "allow_blank": model_field.blank}
        if field_class is serializers.CharField:
            return TextField, kept | {"max_length": model_field.max_length or limits.MAX_TEXT_LENGTH}
        if isinstance(model_field, NameListField):
            return serializers.ListField, kept | {"child": TextField(required=True), "max_length": limits.MAX_TAGS}
        if field_class is serializers.JSONField and model_field.default is list:
            return serializers.ListField, kept | {
                "child": TextField(limits.MAX_NOTE_LENGTH),
                "max_length": limits.MAX_BATCH_SIZE,
            }
        if field_class is serializers.IntegerField:
            options["max_value"] = min(options["max_value"], 2**31 - 1)  # SQLite would take more than PostgreSQL
        return UTCDateTimeField if field_class is serializers.DateTimeField else field_class, options | kept


class ModelOutputSerializer(serializers.ModelSerializer):
    """An answer whose fields are a model's. Every one of them is always there."""

    serializer_field_mapping = serializers.ModelSerializer.serializer_field_mapping | {
        models.DateTimeField: UTCDateTimeField
    }

    def get_validators(self) -> list[Callable[..., None]]:
        return []

    def build_standard_field(
        self, field_name: str, model_field: models.Field
    ) -> tuple[type[serializers.Field], Values]:
        if isinstance(model_field, NameListField):
            return serializers.ListField, {"child": serializers.CharField()}
        field_class, options = super().build_standard_field(field_name, model_field)
        return field_class, options if options.get("read_only") else options | {"required": True}


class QuerySerializer(InputSerializer):
    """Query parameters. A list filter's `source` is its ORM lookup."""

    def fault(self, name: str, value: object) -> str | None:
        return super().fault(name, None)

    def parse(self, parameters: QueryDict) -> Values:
        """Return the checked parameters. One that takes several values may be repeated or joined by commas."""
        values: Values = {}
        for name, given in parameters.lists():
            if isinstance(self.fields.get(name), serializers.ListField):
                values[name] = ",".join(given).split(",")
            elif len(given) > 1:
                raise Invalid("Give this once.", field=name)
            else:
                values[name] = given[0]
        return self.run_validation(values)


def cached_serializer(serializer_class: type[S], partial: bool = False) -> S:
    """Return the one instance of a serializer, which must keep no state of a request.

    Building a serializer's fields costs more than using them; docs/benchmarks.md has the figure.
    """
    if (serializer_class, partial) not in _instances:
        _instances[serializer_class, partial] = serializer_class(partial=partial)
    return cast(S, _instances[serializer_class, partial])


def validated(serializer_class: type[InputSerializer], data: object, *, partial: bool = False) -> Values:
    """Run the API's checks for a caller outside it. Return the values, or raise `Invalid`."""
    try:
        return cached_serializer(serializer_class, partial).run_validation(data)
    except ValidationError as error:
        field, message = next(flatten(error.detail))
        raise Invalid(message, field=field) from None
