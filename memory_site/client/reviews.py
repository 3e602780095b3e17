import time
from collections.abc import Iterator

from memory_site.client.api import Api
from memory_site.client.types import Chunk, Row

MAX_PAUSE_SECONDS = 2.0


class Reviews:
    def __init__(self, api: Api) -> None:
        self._api = api

    def submit(self, key: str, prompt: str, response: str, **fields: object) -> Chunk:
        return self._api.post("chunks/", {"key": key, "prompt": prompt, "response": response, **fields})

    def get(self, chunk: int) -> Chunk:
        return self._api.get(f"chunks/{chunk}/")

    def wait(self, chunk: int, timeout: float = 600) -> Chunk:
        """Return the chunk once it is decided, with any edit and comment. It polls, so no server thread waits."""
        deadline, pause = time.monotonic() + timeout, 0.05
        while (current := self.get(chunk))["status"] in ("pending", "draft"):
            if (left := deadline - time.monotonic()) <= 0:
                raise TimeoutError(f"Chunk {chunk} is still {current['status']} after {timeout:g} seconds.")
            time.sleep(min(pause := min(pause * 2, MAX_PAUSE_SECONDS), left))
        return current

    def update(self, chunk: int, **fields: object) -> Chunk:
        """Store an execution result or an artifact, or answer a draft."""
        return self._api.call("PATCH", f"chunks/{chunk}/", fields)

    def chunks(self, **filters: object) -> Iterator[Chunk]:
        return self._api.each("chunks/", **filters)

    def events(self, **filters: object) -> Iterator[Row]:
        """Yield the log's events. Pass the last `seq` that you saw as `cursor` to get only what is new."""
        return self._api.each("events/", **filters)

    def feedback(self, **filters: object) -> Iterator[Row]:
        """Yield people's decisions and comments on what you submitted. It takes a `cursor` as `events` does."""
        return self._api.each("feedback/", **filters)

    def next(self) -> Chunk | None:
        return self._api.post("chunks/next/")

    def decide(self, chunk: Chunk, decision: str, **fields: object) -> Chunk:
        """Decide on the revision that you fetched. It needs a reviewer's key."""
        body = {"decision": decision, "revision": chunk["revision"], **fields}
        return self._api.post(f"chunks/{chunk['id']}/decisions/", body)
