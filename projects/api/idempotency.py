"""Idempotency-Key: a write that is sent again gets its first answer, and is not done twice."""

import hashlib
import json
from datetime import timedelta

from django.db import transaction
from django.http import HttpRequest, HttpResponseBase
from django.utils import timezone
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.encoders import JSONEncoder
from rest_framework.views import APIView

from memory_site.lib.digests import sha256
from memory_site.lib.errors import Conflict, Unprocessable
from memory_site.lib.transactions import from_first_write
from projects.api.authentication import actor_of
from projects.models import Receipt

KEPT_FOR = timedelta(hours=24)


class AlreadyAnswered(Exception):
    def __init__(self, response: Response) -> None:
        self.response = response


class Overtaken(Exception):
    """Another try of the same request committed first."""


class IdempotentView(APIView):
    keeps_receipts = True
    receipt: Receipt  # unsaved until the write has been made

    def wants_receipt(self, request: HttpRequest | Request) -> bool:
        is_write = request.method in ("POST", "PATCH", "DELETE")
        return is_write and self.keeps_receipts and "Idempotency-Key" in request.headers

    def dispatch(self, request: HttpRequest, *args: object, **kwargs: object) -> HttpResponseBase:
        if not self.wants_receipt(request):
            return super().dispatch(request, *args, **kwargs)
        try:
            with from_first_write() as progress:  # the receipt commits with the write, or neither does
                response = super().dispatch(request, *args, **kwargs)
                if progress.has_written and isinstance(response, Response):
                    self._save_receipt(response)
                elif progress.has_written:  # a refusal, which is answered with problem details
                    progress.afterwards.clear()
                    transaction.set_rollback(True)
        except Overtaken:
            return super().dispatch(request, *args, **kwargs)  # which now finds that try's receipt
        return response

    def replay_if_answered(self, request: Request) -> None:
        """Stop the request with its first answer, if it has had one."""
        if not self.wants_receipt(request):
            return
        actor = actor_of(request)
        key = sha256(ascii([actor.identity, actor.key and actor.key.pk, request.headers["Idempotency-Key"]]))
        sent = hashlib.sha256(f"{request.method} {request.get_full_path()} ".encode() + request.body).hexdigest()
        self.receipt = Receipt(project=actor.project, key=key, request=sent)
        earlier = actor.project.receipts.filter(key=key).first()
        if earlier is None:
            return
        if earlier.request != sent:
            raise Unprocessable("It was used for a different request.", field="Idempotency-Key")
        if earlier.answer is None:
            raise Conflict("This request was carried out, but its answer has since gone with an erasure or a share.")
        raise AlreadyAnswered(
            Response(json.loads(earlier.answer), earlier.status, headers={"Idempotent-Replayed": "true"})
        )

    def handle_exception(self, exc: Exception) -> Response:
        return exc.response if isinstance(exc, AlreadyAnswered) else super().handle_exception(exc)

    def _save_receipt(self, response: Response) -> None:
        receipts = self.receipt.project.receipts
        if receipts.filter(key=self.receipt.key).exists():
            raise Overtaken
        receipts.filter(created_at__lt=timezone.now() - KEPT_FOR).delete()
        self.receipt.status, self.receipt.answer = response.status_code, json.dumps(response.data, cls=JSONEncoder)
        self.receipt.save()
