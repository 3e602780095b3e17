"""The main fields of each answer. The dictionaries have every field that the API's reference lists."""

from typing import Any, TypedDict

Row = dict[str, Any]


class Stored(TypedDict):
    """A note, snippet or fix."""

    id: int
    status: str
    review_status: str
    chunk: int
    reason: str
    similar: list[Row]
    redacted: list[str]


class Fix(Stored):
    error: str
    description: str
    original_code: str
    fixed_code: str
    confidence: float


class Result(TypedDict):
    kind: str
    id: int
    text: str
    score: float
    reviewed: bool


class Context(TypedDict):
    text: str
    tokens: int
    sources: list[Row]


class Chunk(TypedDict):
    id: int
    key: str
    file_path: str
    status: str
    revision: int
    prompt: str
    response: str
    final_code: str
    comment: str
