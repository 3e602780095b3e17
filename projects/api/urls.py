from django.urls import path

from projects.api import access, history, memory, recall, state, workflows
from projects.api.base import routes

urlpatterns = [
    path("", access.ProjectEndpoint.as_view({"get": "retrieve", "patch": "partial_update"}), name="project"),
    path("search/", recall.Search.as_view({"get": "search"}), name="search"),
    path("context/", recall.Context.as_view({"post": "build"}), name="context"),
    path("markdown/", recall.Markdown.as_view({"get": "show"}), name="markdown"),
    *routes(conversations=history.Conversations, messages=history.Messages, turns=history.Turns, builds=history.Builds),
    *routes(workflow_nodes=workflows.Nodes, workflows=workflows.Workflows, state=state.State),
    *routes(notes=memory.Notes, snippets=memory.Snippets, fixes=memory.Fixes, members=access.Members, keys=access.Keys),
]
