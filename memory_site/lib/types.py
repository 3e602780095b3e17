"""Names for the shapes of data that have no class of their own."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

JSON: TypeAlias = Mapping[str, "JSON"] | Sequence["JSON"] | str | int | float | bool | None

# Values by field name, such as a serializer's `validated_data` or a template's context. The field decides the type.
Values: TypeAlias = dict[str, Any]
