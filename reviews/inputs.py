"""What a chunk, a decision and an event may contain."""

import re
from typing import Any

from rest_framework import serializers

from memory_site.lib import limits
from memory_site.lib.api.serializers import Choice, Count, Id, Input, Text, Time
from reviews.models import ReviewMode, RuntimeMode, Uncertainty
from reviews.models.decisions import CHOICES
from reviews.ordering import RANKS

_EVENT_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_.:-]*")
_DECISION_WORDS = re.compile(r"approv|reject|revok|decision|decide|status|changes|undo|erase|supersed", re.IGNORECASE)


class OutputEditSerializer(Input):
    response = Text(limits.TEXT)
    final_code = Text(limits.TEXT)


class ChunkUpdateSerializer(OutputEditSerializer):
    prompt = Text(limits.TEXT)
    label = Text()  # type: ignore[assignment]
    agent = Text(help_text="The key's holder by default.")
    uncertainty = Choice(Uncertainty.values, allow_blank=True)
    session_id = Text()
    review_mode = Choice(ReviewMode.values, allow_blank=True, help_text="Kept for the client; it never skips review.")
    runtime_mode = Choice(RuntimeMode.values, allow_blank=True)
    artifact = serializers.JSONField(required=False, help_text="Any JSON; pages show `transcript`, `retries`, `model`.")
    execution_status = Text(40)
    output = Text(limits.TEXT)
    error = Text(limits.TEXT)

    def fault(self, name: str, value: Any) -> str | None:
        return "Only a reviewer's decision sets this." if name == "status" else super().fault(name, value)


class ChunkInputSerializer(ChunkUpdateSerializer):
    key = Text(required=True, help_text="With `file_path`, the chunk's identity.")
    file_path = Text(limits.PATH)


AS_OF = "The `seq` of the last event that you saw. With it, anyone's decision since is a conflict too."


class DecisionInputSerializer(Input):
    decision = Choice(CHOICES, required=True)
    revision = Count(1, required=True, help_text="The revision that you read.")
    as_of = Count(0, 2**53, help_text=AS_OF)
    comment = Text(limits.NOTE)
    final_code = Text(limits.TEXT, help_text="Approve with this code instead.")
    edits = serializers.DictField(
        required=False, help_text="Approve with these fields changed: `response`, or any field of a memory."
    )


class UndoSerializer(Input):
    decision = Id(help_text="Undo only this decision, which makes a retry safe.")


class ClaimSerializer(Input):
    after = Id(help_text="Skip chunks up to this one.")
    order = Choice(list(RANKS), help_text="Most asked for, or riskiest, first. By default, the oldest.")


class SeenSerializer(Input):
    id = Id(required=True)
    revision = Count(1, required=True)
    as_of = Count(0, 2**53, help_text=AS_OF)


class BulkDecisionSerializer(Input):
    decision = Choice(["approve", "reject"], required=True)
    chunks = serializers.ListField(child=SeenSerializer(), min_length=1, max_length=limits.BATCH)
    comment = Text(limits.NOTE)


class BulkUndoSerializer(Input):
    batch = Id(required=True, help_text="The `batch` that deciding answered with.")


class SpareKeptSerializer(Input):
    spare_kept = serializers.BooleanField(
        required=False, help_text="Leave the snippets and fixes that were kept from it. By default they go too."
    )


class WithdrawalInputSerializer(SpareKeptSerializer):
    key = Text(required=True, help_text="The key's prefix.")
    since = Time()
    until = Time()
    confirm = Text(help_text="The `confirmation` of a preview. Without it, nothing changes.")


class ChunkCommentSerializer(Input):
    comment = Text(limits.NOTE, required=True)


class PromotionSerializer(Input):
    kind = Choice(["snippet", "fix"], required=True)
    revision = Count(1, help_text="The revision that you read.")


def _event_name(name: str) -> None:
    if not _EVENT_NAME.fullmatch(name):
        raise serializers.ValidationError("Use letters, digits and _ . : -")
    if _DECISION_WORDS.search(name):
        raise serializers.ValidationError("This reads like a decision, and only a decision may log one.")


class EventInputSerializer(Input):
    action = serializers.CharField(max_length=80, validators=[_event_name], help_text="Logged as `custom.NAME`.")
    payload = serializers.JSONField(required=False)


class SavebackInputSerializer(Input):
    chunks = serializers.ListField(child=Id(), min_length=1, max_length=limits.BATCH)
    source_path = Text(limits.PATH, required=True)
    html_path = Text(limits.PATH)
    status = Choice(["requested", "recorded", "saved", "rendered", "error"], default="requested")
    rerendered = serializers.BooleanField(default=False)
    message = Text(limits.NOTE)
