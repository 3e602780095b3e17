"""Deciding on many chunks at once."""

from typing import Any

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from projects.api.base import Endpoint
from reviews.actions.bulk import decide_many
from reviews.actions.withdraw import withdraw_key_work
from reviews.inputs import BulkDecisionSerializer, WithdrawalInputSerializer


class SkippedSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField()
    reason = serializers.CharField()


class BulkResultsSerializer(serializers.Serializer[Any]):
    decided = serializers.ListField(child=serializers.IntegerField())
    awaiting_others = serializers.ListField(
        child=serializers.IntegerField(), help_text="Those decided that still need other people's approvals."
    )
    skipped = SkippedSerializer(many=True)


class BulkDecisions(Endpoint):
    input_class = BulkDecisionSerializer
    serializer_class = BulkResultsSerializer

    def decide(self, request: Request, **kwargs: Any) -> Response:
        """Approve or reject the revisions that you read. A chunk that has changed since is skipped."""
        return self.answer(decide_many(actor=self.actor, **self.given()))


class WithdrawalSerializer(serializers.Serializer[Any]):
    chunks = serializers.ListField(child=serializers.IntegerField())
    confirmation = serializers.CharField(help_text="Send it as `confirm` to go ahead.")
    done = serializers.BooleanField()


class Withdrawals(Endpoint):
    input_class = WithdrawalInputSerializer
    serializer_class = WithdrawalSerializer

    def withdraw(self, request: Request, **kwargs: Any) -> Response:
        """Preview, and then revoke, everything that one key proposed in a period."""
        return self.answer(withdraw_key_work(actor=self.actor, **self.given()))
