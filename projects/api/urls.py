from django.urls import path

from projects.api import access, memory, recall
from projects.api.base import routes

urlpatterns = [
    path("", access.ProjectEndpoint.as_view({"get": "retrieve", "patch": "partial_update"}), name="project"),
    path("search/", recall.Search.as_view({"get": "search"}), name="search"),
    path("context/", recall.Context.as_view({"post": "build"}), name="context"),
    *routes(notes=memory.Notes, snippets=memory.Snippets, fixes=memory.Fixes, members=access.Members, keys=access.Keys),
]
