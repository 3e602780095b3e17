"""Drops clients that stop reading their answer, each of which would hold a thread.

A body that stops arriving cannot be timed out here. Granian's read cannot be interrupted, and its callback form
needs a free thread of the same pool, so that eight ordinary uploads at once would wait for each other.
"""

import socket
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from django.conf import settings


def dropping_stalled(application: WSGIApplication) -> WSGIApplication:
    def guarded(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        _time_out_unread_answers()
        return application(environ, start_response)

    return guarded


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
