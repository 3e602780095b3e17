"""A transaction that spans several actions, and begins only when the first of them writes."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

from django.db import transaction


@dataclass
class Progress:
    stack: ExitStack
    has_written: bool = False


_progress: ContextVar[Progress | None] = ContextVar("progress", default=None)


@contextmanager
def from_first_write() -> Iterator[Progress]:
    """Beginning late lets slow work, such as embedding, come before the lock."""
    with ExitStack() as stack:
        token = _progress.set(progress := Progress(stack))
        try:
            yield progress
        finally:
            _progress.reset(token)


def begin_writing() -> None:
    if (progress := _progress.get()) and not progress.has_written:
        progress.has_written = True
        progress.stack.enter_context(transaction.atomic())
