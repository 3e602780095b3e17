import base64
import json
import warnings
from collections.abc import Callable, Sequence
from typing import Any

from memory_site.client.api import Api
from memory_site.client.types import Row

BATCH_SIZE = 1_000


class Workflow:
    """Runs steps and records them. Run the same code after a crash, and completed steps are skipped."""

    def __init__(self, api: Api, name: str) -> None:
        self._api, self.name = api, name
        self._nodes = {node["node"]: node for node in api.each("workflow-nodes/", workflow=name)}
        self._made: dict[str, Row] = {}  # the results of this run, which nothing has redacted

    def step(self, name: str, work: Callable[[], object], *, after: Sequence[str] = ()) -> Any:
        """Return the step's result, which must be JSON or bytes.

        The site does not keep credentials, so a step whose result holds one runs again on every resume.
        """
        if self._nodes.get(name, {}).get("status") != "completed":
            self._run(name, work, after)
        elif name not in self._made and _is_redacted(self._nodes[name]["result"]):
            self._recover(name, work, after)
        stored = self._made.get(name) or self._nodes[name]
        return stored["result"] if stored.get("result_base64") is None else base64.b64decode(stored["result_base64"])

    def _run(self, name: str, work: Callable[[], object], after: Sequence[str]) -> None:
        # What was worked out from an earlier run of this step is stale, and stays marked if we crash.
        stale = [{"node": each, "status": "pending"} for each in self._depending_on(name)]
        self._store(*stale, {"node": name, "status": "running", "dependencies": list(after)})
        try:
            made = _stored_form(work())
        except Exception as error:
            self._store({"node": name, "status": "failed", "result": {"error": repr(error)}})
            raise
        self._store({"node": name, "status": "completed", **made})
        self._made[name] = made
        if kinds := self._nodes[name]["redacted"]:
            message = f"Step {name!r} gave a credential ({', '.join(kinds)}), so a resume will run it again."
            warnings.warn(message, stacklevel=3)

    def _recover(self, name: str, work: Callable[[], object], after: Sequence[str]) -> None:
        """Run a redacted step again. Later steps stand unless more than its credentials has changed."""
        from memory_site.lib.redaction import redact

        result = work()
        made = _stored_form(result)
        if redact(made.get("result"), set()) == self._nodes[name]["result"]:
            self._made[name] = made
        else:
            self._run(name, lambda: result, after)

    def _depending_on(self, name: str) -> list[str]:
        found = [name]
        for each in found:
            found += [
                other for other, node in self._nodes.items() if each in node["dependencies"] and other not in found
            ]
        return found[1:]

    def _store(self, *changes: Row) -> None:
        for start in range(0, len(changes), BATCH_SIZE):
            batch = [change | {"workflow": self.name} for change in changes[start : start + BATCH_SIZE]]
            self._nodes |= {node["node"]: node for node in self._api.post("workflow-nodes/", batch)}


def _is_redacted(result: object) -> bool:
    from memory_site.lib.redaction import MARKER  # slow to import, and hooks have no use for it

    return MARKER in json.dumps(result)


def _stored_form(result: object) -> Row:
    if isinstance(result, bytes):
        return {"result_base64": base64.b64encode(result).decode()}
    text = json.dumps(result, allow_nan=False)
    _must_have_text_keys(result)
    return {"result": json.loads(text)}


def _must_have_text_keys(value: object) -> None:
    """Refuse keys that are not strings, as JSON would silently turn the key 1 into "1"."""
    if isinstance(value, dict):
        if wrong := [key for key in value if not isinstance(key, str)]:
            raise TypeError(f"A step's result must be JSON, whose keys are strings; it has the key {wrong[0]!r}.")
        value = list(value.values())
    if isinstance(value, list | tuple):
        for item in value:
            _must_have_text_keys(item)
