"""Deciding on many chunks at once."""

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from projects.api.base import Endpoint
from reviews.actions.bulk import decide_many, undo_many
from reviews.actions.withdraw import withdraw_key_work
from reviews.inputs import BulkDecisionSerializer, BulkUndoSerializer, WithdrawalInputSerializer


class SkippedSerializer(serializers.Serializer[object]):
    id = serializers.IntegerField()
    reason = serializers.CharField()


class BulkResultsSerializer(serializers.Serializer[object]):
    decided = serializers.ListField(child=serializers.IntegerField())
    awaiting_others = serializers.ListField(
        child=serializers.IntegerField(), help_text="Those decided that still need other people's approvals."
    )
    skipped = SkippedSerializer(many=True)
    batch = serializers.IntegerField(allow_null=True, help_text="Send it to `decisions/undo/` to take them all back.")


class BulkDecisions(Endpoint):
    input_class = BulkDecisionSerializer
    serializer_class = BulkResultsSerializer

    def decide(self, request: Request, **kwargs: object) -> Response:
        """Approve or reject the revisions that you read. A chunk that has changed since is skipped."""
        return self.respond(decide_many(actor=self.actor, **self.get_validated_data()))


class UndoneSerializer(serializers.Serializer[object]):
    undone = serializers.ListField(source="decided", child=serializers.IntegerField())
    skipped = SkippedSerializer(many=True)


class BulkUndo(Endpoint):
    input_class = BulkUndoSerializer
    serializer_class = UndoneSerializer

    def undo(self, request: Request, **kwargs: object) -> Response:
        """Take back decisions that you made together. A chunk decided again since is skipped."""
        return self.respond(undo_many(actor=self.actor, **self.get_validated_data()))


class WithdrawalSerializer(serializers.Serializer[object]):
    chunks = serializers.ListField(child=serializers.IntegerField())
    kept = serializers.ListField(child=serializers.IntegerField(), help_text="The chunks of memory kept from them.")
    others = serializers.ListField(
        child=serializers.IntegerField(), help_text="Those of `chunks` that others began, and that stop being served."
    )
    replaced = serializers.ListField(
        child=serializers.IntegerField(), help_text="The chunks of memory that this work replaced. It stays out of use."
    )
    confirmation = serializers.CharField(help_text="Send it as `confirm` to go ahead.")
    done = serializers.BooleanField()


class Withdrawals(Endpoint):
    input_class = WithdrawalInputSerializer
    serializer_class = WithdrawalSerializer

    def withdraw(self, request: Request, **kwargs: object) -> Response:
        """Preview, and then revoke, everything that one key proposed in a period."""
        return self.respond(withdraw_key_work(actor=self.actor, **self.get_validated_data()))
