"""Recording an event in a project's audit log. The `reviews` app keeps the log, and registers it at start-up."""

from typing import Protocol

from memory_site.lib.types import JSON
from projects.actor import Actor


class AuditLog(Protocol):
    def __call__(self, actor: Actor, action: str, data: dict[str, JSON]) -> None: ...


_registered: list[AuditLog] = []


def register(log: AuditLog) -> None:
    _registered[:] = [log]


def record_event(actor: Actor, action: str, /, **data: JSON) -> None:
    """Append an event. Its data can never be erased, so it must hold none of users' text."""
    _registered[0](actor, action, data)
