from django.contrib.auth.views import LogoutView
from django.urls import include, path

from projects.views import accounts, history, keys, members, memory, playground, projects, workflows

in_project = [
    path("memory/", memory.browse, name="memories"),
    path("memory/new/<slug:kind>/", memory.add, name="memory-add"),
    path("memory/<int:pk>/", memory.show, name="memory"),
    path("memory/<int:pk>/edit/", memory.edit, name="memory-edit"),
    path("memory/<int:pk>/revoke/", memory.revoke, name="memory-revoke"),
    path("memory/<int:pk>/erase/", memory.erase, name="memory-erase"),
    path("playground/context/", playground.context, name="playground"),
    path("playground/fix/", playground.fix, name="fix-lookup"),
    path("playground/markdown/", playground.markdown, name="markdown"),
    path("history/conversations/", history.conversations, name="conversations"),
    path("history/conversations/<int:pk>/", history.transcript, name="transcript"),
    path("history/conversations/<int:pk>/delete/", history.delete_conversation, name="conversation-delete"),
    path("history/builds/", history.builds, name="builds"),
    path("workflows/", workflows.workflows, name="workflows"),
    path("workflows/nodes/<int:pk>/", workflows.node, name="workflow-node"),
    path("workflows/nodes/<int:pk>/delete/", workflows.delete, name="workflow-delete"),
    path("members/", members.members, name="members"),
    path("members/<int:pk>/change/", members.change, name="member-change"),
    path("members/<int:pk>/remove/", members.remove, name="member-remove"),
    path("keys/", keys.keys, name="keys"),
    path("keys/<int:pk>/revoke/", keys.revoke, name="key-revoke"),
    path("settings/", projects.settings, name="settings"),
    path("settings/unshare/", projects.unshare, name="unshare"),
    path("settings/delete/", projects.delete, name="project-delete"),
]

urlpatterns = [
    path("", projects.home, name="home"),
    path("projects/", projects.projects, name="projects"),
    path("p/<slug:slug>/", include(in_project)),
    path("login/", accounts.SignIn.as_view(), name="login"),
    path("logout/", LogoutView.as_view(), name="logout"),
    path("password/", accounts.ChangePassword.as_view(), name="password"),
    path("invitation/<uidb64>/<token>/", accounts.AcceptInvitation.as_view(), name="invitation"),
]
