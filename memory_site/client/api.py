"""Calls to one project's API, with paging and safe retries."""

import time
import uuid
from collections.abc import Iterator
from typing import Any

import httpx2

from memory_site.client.config import Config
from memory_site.client.errors import BY_STATUS, Invalid, MemorySiteError, NotConfigured, Unreachable

_TRY_AGAIN = {429, 502, 503, 504}
_TOO_LONG = "The query is too long for an address. Shorten it, or give it to `context`, which takes more."


class Api:
    def __init__(
        self, config: Config, *, timeout: float, retries: int, as_agent: bool, transport: httpx2.BaseTransport | None
    ) -> None:
        if transport is None and not (config.url and config.key):
            raise NotConfigured("Set MEMORY_SITE_URL and MEMORY_SITE_KEY, or run `memory-site connect`.")
        self.url, self.retries = config.url or "https://localhost", retries
        headers = {"Authorization": f"Bearer {config.key}".strip()} | ({"Act-As": "agent"} if as_agent else {})
        base = f"{self.url}/api/v1/projects/{config.project}/"
        self._http = httpx2.Client(base_url=base, headers=headers, timeout=timeout, transport=transport)

    def call(self, method: str, path: str, body: object = None, **query: Any) -> Any:
        """Send a request, with retries. Every try has the same Idempotency-Key, so the site writes at most once."""
        headers = {} if method == "GET" else {"Idempotency-Key": str(uuid.uuid4())}
        params = {name: value for name, value in query.items() if value is not None}
        for attempt in range(self.retries + 1):
            time.sleep(attempt and 0.1 * 2**attempt)
            try:
                response = self._http.request(method, path, json=body, params=params or None, headers=headers)
            except httpx2.InvalidURL as error:
                raise Invalid(_TOO_LONG if "too long" in str(error) else str(error)) from None
            except httpx2.TransportError as error:
                trouble = str(error) or type(error).__name__
                continue
            if response.status_code not in _TRY_AGAIN:
                return _read(response)
            trouble = f"it answered {response.status_code}"
        raise Unreachable(f"Memory Site cannot be reached at {self.url}: {trouble}")

    def get(self, path: str, **query: Any) -> Any:
        return self.call("GET", path, **query)

    def post(self, path: str, body: object = None) -> Any:
        return self.call("POST", path, body)

    def each(self, path: str, **query: Any) -> Iterator[Any]:
        """Yield every row of a list, fetching pages as they are needed."""
        while True:
            page = self.get(path, **query)
            yield from page["results"]
            if not page["next"]:
                return
            # Behind a proxy, `next` may name a host that the key should not be sent to.
            query["cursor"] = httpx2.URL(page["next"]).params["cursor"]

    def close(self) -> None:
        self._http.close()


def _read(response: httpx2.Response) -> Any:
    is_json = "json" in response.headers.get("Content-Type", "")
    if response.is_success:
        return response.json() if is_json else response.text or None
    if response.status_code == 414:  # from the server or a proxy, with no problem details
        raise Invalid(_TOO_LONG, 414)
    problem = response.json() if is_json else {}
    message = problem.get("detail") or f"{response.url} answered {response.status_code}"
    fields = {error["field"]: error["detail"] for error in problem.get("errors", [])}
    raise BY_STATUS.get(response.status_code, MemorySiteError)(message, response.status_code, fields)
