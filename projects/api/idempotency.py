"""Idempotency-Key: a write that is sent again gets its first answer, and is not done twice."""

import hashlib
import json
from collections.abc import Callable
from datetime import timedelta

from django.utils import timezone
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.encoders import JSONEncoder

from memory_site.lib.digests import sha256
from memory_site.lib.errors import Conflict, Unprocessable
from memory_site.lib.transactions import from_first_write
from projects.actor import Actor
from projects.models import Receipt

KEPT_FOR = timedelta(hours=24)


class _Overtaken(Exception):
    """Another try of the same request committed first."""


def at_most_once(actor: Actor, request: Request, handle: Callable[[], Response]) -> Response:
    project = actor.project
    key = sha256(ascii([actor.identity, actor.key and actor.key.pk, request.headers["Idempotency-Key"]]))
    sent = hashlib.sha256(f"{request.method} {request.get_full_path()} ".encode() + request.body).hexdigest()
    earlier = Receipt.objects.filter(project=project, key=key)
    if receipt := earlier.first():
        return _replay(receipt, sent)
    try:
        with from_first_write() as progress:
            response = handle()
            if progress.has_written:  # the receipt commits with the write, or neither does
                if earlier.exists():
                    raise _Overtaken
                project.receipts.filter(created_at__lt=timezone.now() - KEPT_FOR).delete()
                answer = json.dumps(response.data, cls=JSONEncoder)
                Receipt.objects.create(
                    project=project, key=key, request=sent, status=response.status_code, answer=answer
                )
    except _Overtaken:
        return _replay(earlier.get(), sent)
    return response


def _replay(receipt: Receipt, sent: str) -> Response:
    if receipt.request != sent:
        raise Unprocessable("It was used for a different request.", field="Idempotency-Key")
    if receipt.answer is None:
        raise Conflict("This request was carried out, but its answer went with an erasure since.")
    return Response(json.loads(receipt.answer), receipt.status, headers={"Idempotent-Replayed": "true"})
