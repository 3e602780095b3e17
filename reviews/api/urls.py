from django.urls import path

from projects.api.base import routes
from reviews.api import bulk, chunks, documents, events, insights

urlpatterns = [
    *routes(chunks=chunks.Chunks, events=events.Events),
    path("chunks/<int:pk>/decisions/", chunks.Decisions.as_view({"get": "list", "post": "decide"}), name="decisions"),
    path("chunks/<int:pk>/revisions/", chunks.Revisions.as_view({"get": "list"}), name="revisions"),
    path("chunks/<int:pk>/events/", events.ChunkEvents.as_view({"get": "list", "post": "add"}), name="chunk-events"),
    path("chunks/<int:pk>/comments/", events.Comments.as_view({"get": "list", "post": "add"}), name="comments"),
    path("feedback/", events.Feedback.as_view({"get": "list"}), name="feedback"),
    path("decisions/", bulk.BulkDecisions.as_view({"post": "decide"}), name="bulk-decisions"),
    path("decisions/undo/", bulk.BulkUndo.as_view({"post": "undo"}), name="bulk-undo"),
    path("revocations/", bulk.Withdrawals.as_view({"post": "withdraw"}), name="revocations"),
    path("documents/check/", documents.Documents.as_view({"post": "check"}, only_reads=True), name="documents-check"),
    path("documents/scan/", documents.Documents.as_view({"post": "scan"}), name="documents-scan"),
    path("insights/", insights.Insights.as_view({"get": "report"}), name="insights"),
    path("exports/<str:name>", insights.Exports.as_view({"get": "download"}), name="export"),
    path("savebacks/", events.Savebacks.as_view({"post": "add"}), name="savebacks"),
    path("audit/", events.Verification.as_view({"get": "check"}), name="audit"),
]
