from django.urls import path

from projects.api.base import routes
from reviews.api import chunks, events

urlpatterns = [
    *routes(chunks=chunks.Chunks, events=events.Events),
    path("chunks/<int:pk>/decisions/", chunks.Decisions.as_view({"get": "list", "post": "decide"}), name="decisions"),
    path("chunks/<int:pk>/revisions/", chunks.Revisions.as_view({"get": "list"}), name="revisions"),
    path("chunks/<int:pk>/events/", events.ChunkEvents.as_view({"get": "list", "post": "add"}), name="chunk-events"),
    path("savebacks/", events.Savebacks.as_view({"post": "add"}), name="savebacks"),
    path("audit/", events.Verification.as_view({"get": "check"}), name="audit"),
]
