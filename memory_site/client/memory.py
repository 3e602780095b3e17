import warnings
from collections.abc import Iterator, Sequence
from typing import Any, Self

import httpx2

from memory_site.client.api import Api
from memory_site.client.config import Config, find_config
from memory_site.client.learner import Learner
from memory_site.client.reviews import Reviews
from memory_site.client.types import Context, Fix, Result, Row, Stored
from memory_site.client.workflow import Workflow


class Memory:
    """One project. Keyword arguments beyond those named are fields or filters of the API; `api` reaches the rest."""

    def __init__(
        self,
        url: str = "",
        key: str = "",
        project: str = "",
        *,
        timeout: float = 60,
        retries: int = 3,
        as_agent: bool = False,
        transport: httpx2.BaseTransport | None = None,
    ) -> None:
        """Set up a client. With `as_agent`, even a reviewer's key can only propose."""
        config = Config(url, project, key) if transport else find_config(url, project, key)
        self.api = Api(config, timeout=timeout, retries=retries, as_agent=as_agent, transport=transport)
        self.reviews = Reviews(self.api)

    def remember(self, text: str, **fields: object) -> Stored:
        return self.api.post("notes/", {"text": text, **fields})

    def add_snippet(self, code: str, **fields: object) -> Stored:
        return self.api.post("snippets/", {"code": code, **fields})

    def add_fix(self, error: str, original_code: str, fixed_code: str, **fields: object) -> Stored:
        return self.api.post(
            "fixes/", {"error": error, "original_code": original_code, "fixed_code": fixed_code, **fields}
        )

    def find_fix(self, error: str) -> Fix | None:
        return self.api.post("fixes/match/", {"error": error})["match"]

    def report(self, fix_or_snippet: int, worked: bool, *, snippet: bool = False, comment: str = "") -> Stored:
        path = f"{'snippets' if snippet else 'fixes'}/{fix_or_snippet}/reports/"
        return self.api.post(path, {"worked": worked, "comment": comment})

    def recall(
        self, query: str, *, kind: Sequence[str] | str | None = None, limit: int = 10, **filters: object
    ) -> list[Result]:
        return self.api.get("search/", q=query, kind=kind, limit=limit, **filters)["results"]

    def context(self, query: str = "", **options: object) -> Context:
        return self.api.post("context/", {"query": query, **options})

    def notes(self, **filters: object) -> Iterator[Row]:
        return self.api.each("notes/", **filters)

    def add_message(self, conversation: str, role: str, content: str, **fields: object) -> Row:
        return self.api.post("messages/", {"conversation": conversation, "role": role, "content": content, **fields})

    def add_turn(self, conversation: str, user: str, assistant: str = "", **fields: object) -> Row:
        return self.api.post("turns/", {"conversation": conversation, "user": user, "assistant": assistant, **fields})

    def messages(self, conversation: str, **filters: object) -> Iterator[Row]:
        return self.api.each("messages/", conversation=conversation, **filters)

    def add_build(self, model: str, tasks: int, passed: int, **fields: object) -> Row:
        return self.api.post("builds/", {"model": model, "tasks": tasks, "passed": passed, **fields})

    def get_state(self, key: str, default: Any = None) -> Any:
        return next((row["value"] for row in self.api.each("state/", key=key)), default)

    def set_state(self, key: str, value: object) -> None:
        if kinds := self.api.post("state/", {"key": key, "value": value})["redacted"]:
            warnings.warn(f"The state {key!r} was stored without its credentials ({', '.join(kinds)}).", stacklevel=2)

    def stats(self) -> Row:
        return self.api.get("stats/")

    def workflow(self, name: str) -> Workflow:
        return Workflow(self.api, name)

    def learner(self, learner: str) -> Learner:
        return Learner(self.api, learner)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.api.close()
