"""A transaction that spans several actions, and begins only when the first of them writes."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field

from django.db import transaction


@dataclass
class Progress:
    stack: ExitStack
    has_written: bool = False
    afterwards: list[Callable[[], None]] = field(default_factory=list)


_progress: ContextVar[Progress | None] = ContextVar("progress", default=None)


@contextmanager
def from_first_write() -> Iterator[Progress]:
    """Span the block with a transaction that begins at its first write, so slow work can come before the lock."""
    if outer := _progress.get():
        yield outer
        return
    with ExitStack() as stack:
        token = _progress.set(progress := Progress(stack))
        try:
            yield progress
        finally:
            _progress.reset(token)
    for work in progress.afterwards:
        work()


def outside_the_lock(work: Callable[[], None]) -> None:
    """Do slow work now or, if a spanning transaction holds the lock, once it has committed."""
    if (progress := _progress.get()) and progress.has_written:
        progress.afterwards.append(work)
    else:
        work()


def begin_writing() -> None:
    if (progress := _progress.get()) and not progress.has_written:
        progress.has_written = True
        progress.stack.enter_context(transaction.atomic())
