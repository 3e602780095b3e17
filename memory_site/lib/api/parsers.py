"""Reads a JSON body, refusing what no database or hash could store faithfully."""

import json
import math
import re
from typing import IO, Any

from rest_framework.parsers import JSONParser

from memory_site.lib import limits
from memory_site.lib.errors import Invalid

_UNSTORABLE = re.compile("[\0\ud800-\udfff]")
_TOO_DEEP = f"Nested more than {limits.MAX_NESTING} levels deep."


class StrictJSONParser(JSONParser):
    def parse(self, stream: IO[bytes], media_type: str | None = None, parser_context: object = None) -> Any:
        return load_json(stream.read())


def load_json(raw: bytes | str, *, check: bool = True) -> Any:
    try:
        value = json.loads(raw)
    except RecursionError:
        raise Invalid(_TOO_DEEP) from None
    except ValueError as error:
        raise Invalid(f"This is not valid JSON: {error}") from None
    if check:
        check_storable(value)
    return value


def check_storable(value: object, path: tuple[str | int, ...] = ()) -> None:
    if isinstance(value, str):
        if found := _UNSTORABLE.search(value):
            raise _invalid(path, f"Contains {'a NUL character' if found[0] == chr(0) else 'a lone surrogate'}.")
    elif isinstance(value, float):
        if not math.isfinite(value):
            raise _invalid(path, "NaN and infinity are not JSON numbers.")
    elif isinstance(value, dict | list):
        if len(path) >= limits.MAX_NESTING:
            raise _invalid(path[:2], _TOO_DEEP)
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            check_storable(key, path)
            check_storable(item, (*path, key))


def _invalid(path: tuple[str | int, ...], message: str) -> Invalid:
    return Invalid(message, field=".".join(map(str, path))[: limits.MAX_NAME_LENGTH])
