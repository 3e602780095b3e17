"""How reviews read in the API."""

from rest_framework import serializers

from memory_site.lib.api.serializers import UTCDateTimeField, WrittenSerializer
from memory_site.lib.types import Values
from projects.actor import name_of
from projects.api.serializers import NameField
from reviews.actions.submit import run_of
from reviews.changes import text_of
from reviews.models import OUTPUT, Chunk, Decision, Revision, Run, Status, Verdict
from reviews.models.chunks import KINDS
from reviews.visibility import RevisionVisibility

_NO_RUN = Run()


class ChunkSerializer(WrittenSerializer):
    id = serializers.IntegerField()
    kind = serializers.ChoiceField(KINDS)
    memory = serializers.IntegerField(source="memory_id", allow_null=True, help_text="The memory it proposes.")
    file_path = serializers.CharField()
    key = serializers.CharField()
    label = serializers.CharField()  # type: ignore[assignment]
    status = serializers.ChoiceField(Status.values, help_text="Of the latest revision.")
    revision = serializers.IntegerField(allow_null=True, help_text="The one shown: the latest that you may read.")
    latest_revision = serializers.IntegerField()
    approved_revision = serializers.IntegerField(allow_null=True)
    replaced = serializers.BooleanField(
        help_text="For an agent: someone else's revision has followed yours, so `status` is not about yours."
    )
    digest = serializers.CharField()
    prompt = serializers.CharField()
    response = serializers.CharField()
    final_code = serializers.CharField()
    content = serializers.DictField(allow_null=True, help_text="A proposed memory's fields.")
    agent = serializers.CharField()
    uncertainty = serializers.CharField()
    session_id = serializers.CharField()
    review_mode = serializers.CharField()
    runtime_mode = serializers.CharField()
    execution_status = serializers.CharField()
    output = serializers.CharField()
    error = serializers.CharField()
    artifact = serializers.JSONField(required=False, help_text="Null if there is none; left out of lists.")
    comment = serializers.CharField(help_text="The reviewer's comment.")
    reviewed_by = serializers.CharField()
    reviewed_at = UTCDateTimeField(required=True, allow_null=True)
    endorsed_by = serializers.ListField(child=NameField(), help_text="Who has approved, while the quorum is not met.")
    claimed_by = serializers.CharField()
    created_at = UTCDateTimeField(required=True)
    updated_at = UTCDateTimeField(required=True)


def chunk_values(chunk: Chunk, visibility: RevisionVisibility, *, with_artifact: bool) -> Values:
    """Return the chunk's columns, overlaid with the revision that this actor may read."""
    revision = visibility.revision(chunk)
    run = revision and run_of(revision)
    result = run if run and visibility.can_read_result(chunk, run) else _NO_RUN
    values = vars(chunk) | {"prompt": "", "response": "", "final_code": "", "content": None}
    if revision and chunk.kind == OUTPUT:
        values |= revision.content
    elif revision:
        values |= {"response": text_of(chunk.kind, revision.content), "content": revision.content}
    if revision != chunk.latest or not visibility.can_read_details(chunk):
        values |= {"label": "", "session_id": "", "agent": "", "uncertainty": ""}
    approved = chunk.latest if chunk.approved_id == chunk.latest_id else chunk.approved
    values |= {
        "revision": revision and revision.number,
        "latest_revision": chunk.latest.number,
        "approved_revision": approved and approved.number,
        "replaced": visibility.was_replaced(chunk),
        "digest": revision.digest if revision else "",
        "execution_status": result.execution_status,
        "output": result.output,
        "error": result.error,
        "comment": visibility.comment(chunk),
        "reviewed_by": name_of(chunk.reviewed_by),
        "endorsed_by": chunk.endorsed_by,
        "claimed_by": name_of(chunk.claimed_by) if chunk.is_claimed else "",
    }
    if with_artifact:
        values["artifact"] = run.artifact if run and visibility.is_author(chunk, run.revision) else None
    return values


class RevisionSerializer(serializers.Serializer[Revision]):
    id = serializers.UUIDField()
    number = serializers.IntegerField()
    digest = serializers.CharField()
    content = serializers.DictField()
    author = NameField()
    is_edit = serializers.BooleanField(help_text="Whether a reviewer made it while approving.")
    created_at = UTCDateTimeField(required=True)


class DecisionSerializer(serializers.Serializer[Decision]):
    id = serializers.IntegerField()
    decision = serializers.ChoiceField(Verdict.values, source="verdict")
    revision = serializers.IntegerField(source="revision.number")
    reviewer = NameField()
    comment = serializers.CharField()
    undone = serializers.BooleanField()
    created_at = UTCDateTimeField(required=True)


class PromotedSerializer(serializers.Serializer[object]):
    id = serializers.IntegerField()
    kind = serializers.CharField()
    status = serializers.CharField()


class EventSerializer(WrittenSerializer):
    id = serializers.IntegerField()
    seq = serializers.IntegerField(help_text="Its place in the project's chain.")
    action = serializers.CharField()
    actor = NameField()
    role = serializers.CharField(source="facts.role", help_text="The actor's role at the time.")
    chunk = serializers.IntegerField(source="chunk_id", allow_null=True)
    revision = serializers.IntegerField(source="facts.revision", allow_null=True)
    digest = serializers.CharField(source="facts.digest", allow_null=True)
    data = serializers.DictField(source="facts.data", default=dict)  # type: ignore[assignment]
    payload = serializers.JSONField(source="readable_payload", allow_null=True)
    hash = serializers.CharField()
    created_at = UTCDateTimeField(required=True)


class VerificationSerializer(serializers.Serializer[object]):
    ok = serializers.BooleanField()
    fault = serializers.CharField(help_text="The first thing found wrong.")
    events = serializers.IntegerField()
    checkpoint = serializers.CharField(help_text="Keep it elsewhere, and pass it to a later check.")
