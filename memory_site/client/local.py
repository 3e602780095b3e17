"""The client, speaking to this machine's own data folder in process."""

import os
from functools import cache
from typing import Any
from wsgiref.types import StartResponse, WSGIEnvironment

import httpx2

from memory_site.client.config import find_config
from memory_site.client.memory import Memory


@cache
def in_process() -> httpx2.BaseTransport:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "memory_site.settings")
    from django.core.wsgi import get_wsgi_application
    from django.db import connections

    site = get_wsgi_application()

    def application(environ: WSGIEnvironment, start_response: StartResponse) -> list[bytes]:
        # No request over a network can set this, as it does not start with HTTP_.
        response = site(environ | {"memory_site.local": True}, start_response)
        try:
            return list(response)
        finally:
            response.close()
            connections.close_all()  # callers' threads come and go, and would leave theirs open

    return httpx2.WSGITransport(application)


def remote_or_local(**options: Any) -> Memory:
    """Return a client for the configured site or, with no address set, for the one whose data is here."""
    config = find_config()
    return Memory(config.url, config.key, config.project, transport=None if config.url else in_process(), **options)
