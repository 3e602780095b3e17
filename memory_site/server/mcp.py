"""MCP at /mcp. The SDK's app is ASGI, so it runs on a loop of its own while Django stays on WSGI."""

import asyncio
import threading
from collections.abc import Callable
from functools import cache
from typing import Any

import httpx2
from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST
from rest_framework.exceptions import AuthenticationFailed

from memory_site.client import Memory
from memory_site.client.local import in_process
from memory_site.lib import limits
from memory_site.lib.api.problems import problem_response
from memory_site.lib.errors import TooMany
from projects.api.authentication import actor_for, bearer_key
from projects.api.throttling import is_within_rate

MAX_CALL_SECONDS = 75  # a little longer than a write may wait for SQLite's lock
_starting = threading.Lock()


@csrf_exempt
@login_not_required
@require_POST  # stateless, so there is no stream to open and no session to end
def serve(request: HttpRequest) -> HttpResponse:
    if not _is_own_origin(request):
        return problem_response(403, [("Origin", "Pages of other sites may not call this one.")])
    try:
        actor = actor_for(key := bearer_key(request))
    except AuthenticationFailed as error:
        return problem_response(401, [("", str(error.detail))])
    if actor.key and not is_within_rate(actor.key):
        raise TooMany(limits.OVER_THE_RATE)
    passed = ("accept", "content-type", "mcp-")
    headers = {name: value for name, value in request.headers.items() if name.lower().startswith(passed)}
    with _starting:
        send = _sender()
    try:
        answer = send(request.body, headers | {"memory-site-key": key, "memory-site-project": actor.project.slug})
    except TimeoutError:
        return problem_response(504, [("", f"The call was not answered within {MAX_CALL_SECONDS} seconds.")])
    return HttpResponse(answer.content, answer.headers.get("content-type"), answer.status_code)


def _is_own_origin(request: HttpRequest) -> bool:
    own = [f"{request.scheme}://{request.get_host()}", settings.SITE_URL]
    return "Origin" not in request.headers or request.headers["Origin"].lower() in map(str.lower, own)


def _memory_for(context: Any) -> Memory:
    key, project = (context.headers[f"memory-site-{name}"] for name in ("key", "project"))
    return Memory(key=key, project=project, as_agent=True, retries=0, transport=in_process())


@cache
def _sender() -> Callable[[bytes, dict[str, str]], httpx2.Response]:
    from mcp.server.transport_security import TransportSecuritySettings

    from memory_site.client.mcp import build_server

    server = build_server(_memory_for)
    app = server.streamable_http_app(
        json_response=True,
        stateless_http=True,
        max_request_body_size=limits.MAX_BODY_BYTES,
        # The host and origin are checked already. The SDK's own check answers 421 to any but loopback.
        transport_security=TransportSecuritySettings(enable_dns_rebinding_protection=False),
    )
    loop, running = asyncio.new_event_loop(), threading.Event()

    async def lifespan() -> None:  # the SDK needs it even when stateless
        async with server.session_manager.run():
            running.set()
            await asyncio.Event().wait()

    threading.Thread(target=loop.run_until_complete, args=[lifespan()], daemon=True, name="mcp").start()
    running.wait()
    client = httpx2.AsyncClient(transport=httpx2.ASGITransport(app), base_url="http://localhost")

    def send(body: bytes, headers: dict[str, str]) -> httpx2.Response:
        call = asyncio.run_coroutine_threadsafe(client.post("/mcp", content=body, headers=headers), loop)
        try:
            return call.result(MAX_CALL_SECONDS)
        finally:
            call.cancel()

    return send
