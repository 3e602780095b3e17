"""The reviews of a document's chunks."""

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from memory_site.lib import limits
from memory_site.lib.answers import CODE, PROSE, REFUSED
from memory_site.lib.api.serializers import InputSerializer, TextField
from projects.api.base import Endpoint
from reviews.actions.documents import scan_document
from reviews.documents import check_document


class FoundChunkSerializer(InputSerializer):
    label = TextField()  # type: ignore[assignment]
    prompt = TextField(limits.MAX_TEXT_LENGTH, required=True)
    digest = TextField(help_text="Of the revision that was saved there, if any.")


class DocumentInputSerializer(InputSerializer):
    file_path = TextField(limits.MAX_PATH_LENGTH, required=True, help_text="From the top of the repository.")
    chunks = serializers.ListField(child=FoundChunkSerializer(), max_length=limits.MAX_BATCH_SIZE)


class ApprovalSerializer(serializers.Serializer[object]):
    revision = serializers.IntegerField()
    digest = serializers.CharField()
    form = serializers.ChoiceField([CODE, PROSE, REFUSED])
    text = serializers.CharField()
    language = serializers.CharField()
    why = serializers.CharField()


class LinkSerializer(serializers.Serializer[object]):
    id = serializers.IntegerField(allow_null=True)
    status = serializers.CharField(help_text="A chunk's status, or `unregistered`.")
    approved_another_prompt = serializers.BooleanField()
    approvals = ApprovalSerializer(many=True, help_text="Approved, unrevoked answers to this prompt, newest first.")


class DocumentSerializer(serializers.Serializer[object]):
    chunks = LinkSerializer(many=True)


class Documents(Endpoint):
    input_class = DocumentInputSerializer
    serializer_class = DocumentSerializer

    def check(self, request: Request, **kwargs: object) -> Response:
        """Find each chunk's review. It changes nothing."""
        return self.respond({"chunks": check_document(actor=self.actor, **self.get_validated_data())})

    def scan(self, request: Request, **kwargs: object) -> Response:
        """Find each chunk's review, and make a draft of any prompt that has none."""
        return self.respond({"chunks": scan_document(actor=self.actor, **self.get_validated_data())})
