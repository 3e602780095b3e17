import base64
import json
from collections.abc import Callable, Sequence
from typing import Any

from memory_site.client.api import Api

BATCH = 1_000


class Workflow:
    """Runs steps and records them. Run the same code after a crash, and completed steps are skipped."""

    def __init__(self, api: Api, name: str) -> None:
        self._api, self.name = api, name
        self._nodes = {node["node"]: node for node in api.each("workflow-nodes/", workflow=name)}

    def step(self, name: str, work: Callable[[], Any], *, after: Sequence[str] = ()) -> Any:
        """The step's result, which must be JSON or bytes. It is given as stored, so every run sees the same."""
        if self._nodes.get(name, {}).get("status") != "completed":
            # What was worked out from an earlier run of this step is stale, and stays marked if we crash.
            stale = [{"node": each, "status": "pending"} for each in self._depending_on(name)]
            self._store(*stale, {"node": name, "status": "running", "dependencies": list(after)})
            try:
                result = _stored_form(work())
            except Exception as error:
                self._store({"node": name, "status": "failed", "result": {"error": repr(error)}})
                raise
            self._store({"node": name, "status": "completed", **result})
        node = self._nodes[name]
        return node["result"] if node["result_base64"] is None else base64.b64decode(node["result_base64"])

    def _depending_on(self, name: str) -> list[str]:
        found = [name]
        for each in found:
            found += [
                other for other, node in self._nodes.items() if each in node["dependencies"] and other not in found
            ]
        return found[1:]

    def _store(self, *changes: dict[str, Any]) -> None:
        for start in range(0, len(changes), BATCH):
            batch = [change | {"workflow": self.name} for change in changes[start : start + BATCH]]
            self._nodes |= {node["node"]: node for node in self._api.post("workflow-nodes/", batch)}


def _stored_form(result: Any) -> dict[str, Any]:
    if isinstance(result, bytes):
        return {"result_base64": base64.b64encode(result).decode()}
    return {"result": json.loads(json.dumps(result, allow_nan=False))}
