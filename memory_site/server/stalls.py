"""Drops clients that stop sending or reading. Granian times out only headers, and each would hold a thread."""

import io
import socket
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Protocol
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from django.conf import settings

PIECE_BYTES = 2**16  # a client must send this much, or the rest of its body, in the time allowed


def dropping_stalled(application: WSGIApplication) -> WSGIApplication:
    def guarded(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        if hasattr(environ["wsgi.input"], "_read_cb"):  # other servers have time limits of their own
            _time_out_unread_answers()
            environ["wsgi.input"] = io.BufferedReader(_TimedBody(environ["wsgi.input"]))
        return application(environ, start_response)

    return guarded


class _GranianBody(Protocol):
    def _read_cb(self, size: int, done: Callable[[bytes], None]) -> Callable[[], None] | None:
        """Start a read, and return what cancels it. Its plain `read` cannot be interrupted."""


class _TimedBody(io.RawIOBase):
    def __init__(self, body: _GranianBody) -> None:
        self.body: _GranianBody | None = body

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: memoryview) -> int:  # type: ignore[override]
        if self.body is None:
            raise TimeoutError
        pieces: SimpleQueue[bytes] = SimpleQueue()
        cancel = self.body._read_cb(min(len(buffer), PIECE_BYTES), pieces.put)
        try:
            piece = pieces.get(timeout=settings.STALL_SECONDS)
        except Empty:
            if cancel:
                cancel()
            self.body = None  # Granian closes the connection once nothing holds its body
            raise TimeoutError from None
        buffer[: len(piece)] = piece
        return len(piece)


@cache
def _time_out_unread_answers() -> None:
    """Have Linux drop a peer that takes no data. Granian opens its socket after loading the site, and hides it."""
    if not hasattr(socket, "TCP_USER_TIMEOUT"):
        return
    ports = set()
    for _ in range(2):  # later connections inherit it from the listener; the second pass finds the earlier ones
        for each in _own_sockets():
            with suppress(OSError):
                if each.getsockopt(socket.SOL_SOCKET, socket.SO_ACCEPTCONN):
                    ports.add(each.getsockname()[1])
                if each.getsockname()[1] in ports:
                    each.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, settings.STALL_SECONDS * 1000)


def _own_sockets() -> Iterator[socket.socket]:
    for path in Path("/proc/self/fd").iterdir():
        with suppress(OSError):  # not a socket, or closed since
            borrowed = socket.socket(fileno=int(path.name))
            try:
                if borrowed.family in (socket.AF_INET, socket.AF_INET6):
                    yield borrowed
            finally:
                borrowed.detach()
