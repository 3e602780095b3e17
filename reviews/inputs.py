"""What a chunk, a decision and an event may contain."""

import re

from rest_framework import serializers

from memory_site.lib import limits
from memory_site.lib.api.serializers import (
    AnyCaseChoiceField,
    CountField,
    IdField,
    InputSerializer,
    TextField,
    UTCDateTimeField,
)
from reviews.models import ReviewMode, RuntimeMode, Uncertainty
from reviews.models.decisions import CHOICES
from reviews.ordering import RANKS

_EVENT_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_.:-]*")
_DECISION_WORDS = re.compile(r"approv|reject|revok|decision|decide|status|changes|undo|erase|supersed", re.IGNORECASE)


class OutputEditSerializer(InputSerializer):
    response = TextField(limits.MAX_TEXT_LENGTH)
    final_code = TextField(limits.MAX_TEXT_LENGTH)


class ChunkUpdateSerializer(OutputEditSerializer):
    prompt = TextField(limits.MAX_TEXT_LENGTH)
    label = TextField()  # type: ignore[assignment]
    agent = TextField(help_text="The key's holder by default.")
    uncertainty = AnyCaseChoiceField(Uncertainty.values, allow_blank=True)
    session_id = TextField()
    review_mode = AnyCaseChoiceField(
        ReviewMode.values, allow_blank=True, help_text="Kept for the client; it never skips review."
    )
    runtime_mode = AnyCaseChoiceField(RuntimeMode.values, allow_blank=True)
    artifact = serializers.JSONField(required=False, help_text="Any JSON; pages show `transcript`, `retries`, `model`.")
    execution_status = TextField(40)
    output = TextField(limits.MAX_TEXT_LENGTH)
    error = TextField(limits.MAX_TEXT_LENGTH)

    def fault(self, name: str, value: object) -> str | None:
        return "Only a reviewer's decision sets this." if name == "status" else super().fault(name, value)


class ChunkInputSerializer(ChunkUpdateSerializer):
    key = TextField(required=True, help_text="With `file_path`, the chunk's identity.")
    file_path = TextField(limits.MAX_PATH_LENGTH)


AS_OF = "The `seq` of the last event that you saw. With it, anyone's decision since is a conflict too."


class DecisionInputSerializer(InputSerializer):
    decision = AnyCaseChoiceField(CHOICES, required=True)
    revision = CountField(1, required=True, help_text="The revision that you read.")
    as_of = CountField(0, 2**53, help_text=AS_OF)
    comment = TextField(limits.MAX_NOTE_LENGTH)
    final_code = TextField(limits.MAX_TEXT_LENGTH, help_text="Approve with this code instead.")
    edits = serializers.DictField(
        required=False, help_text="Approve with these fields changed: `response`, or any field of a memory."
    )


class UndoSerializer(InputSerializer):
    decision = IdField(help_text="Undo only this decision, which makes a retry safe.")


class ClaimSerializer(InputSerializer):
    after = IdField(help_text="Skip chunks up to this one.")
    order = AnyCaseChoiceField(list(RANKS), help_text="Most asked for, or riskiest, first. By default, the oldest.")


class SeenSerializer(InputSerializer):
    id = IdField(required=True)
    revision = CountField(1, required=True)
    as_of = CountField(0, 2**53, help_text=AS_OF)


class BulkDecisionSerializer(InputSerializer):
    decision = AnyCaseChoiceField(["approve", "reject"], required=True)
    chunks = serializers.ListField(child=SeenSerializer(), min_length=1, max_length=limits.MAX_BATCH_SIZE)
    comment = TextField(limits.MAX_NOTE_LENGTH)


class BulkUndoSerializer(InputSerializer):
    batch = IdField(required=True, help_text="The `batch` that deciding answered with.")


class SpareKeptSerializer(InputSerializer):
    spare_kept = serializers.BooleanField(
        required=False, help_text="Leave the snippets and fixes that were kept from it. By default they go too."
    )


class WithdrawalInputSerializer(SpareKeptSerializer):
    key = TextField(required=True, help_text="The key's prefix.")
    since = UTCDateTimeField()
    until = UTCDateTimeField()
    confirm = TextField(help_text="The `confirmation` of a preview. Without it, nothing changes.")


class ChunkCommentSerializer(InputSerializer):
    comment = TextField(limits.MAX_NOTE_LENGTH, required=True)


class PromotionSerializer(InputSerializer):
    kind = AnyCaseChoiceField(["snippet", "fix"], required=True)
    revision = CountField(1, help_text="The revision that you read.")


def _event_name(name: str) -> None:
    if not _EVENT_NAME.fullmatch(name):
        raise serializers.ValidationError("Use letters, digits and _ . : -")
    if _DECISION_WORDS.search(name):
        raise serializers.ValidationError("This reads like a decision, and only a decision may log one.")


class EventInputSerializer(InputSerializer):
    action = serializers.CharField(max_length=80, validators=[_event_name], help_text="Logged as `custom.NAME`.")
    payload = serializers.JSONField(required=False)


class SavebackInputSerializer(InputSerializer):
    chunks = serializers.ListField(child=IdField(), min_length=1, max_length=limits.MAX_BATCH_SIZE)
    source_path = TextField(limits.MAX_PATH_LENGTH, required=True)
    html_path = TextField(limits.MAX_PATH_LENGTH)
    status = AnyCaseChoiceField(["requested", "recorded", "saved", "rendered", "error"], default="requested")
    rerendered = serializers.BooleanField(default=False)
    message = TextField(limits.MAX_NOTE_LENGTH)
