"""Every route as a request that works. It runs inside `memory-site shell`, and prints JSON."""

import json

from django.contrib import admin
from django.urls import reverse

from projects.models import Project
from tests.cast import Agent, Person
from tests.site.routes import API, PAGES, make_rows
from tests.site.test_routes import API_ROUTES, PAGE_ROUTES, address

NOT_TIMED = {"logout", "project-delete", "clear", "concepts-merge", "mcp"}  # later calls need what these would remove
FILTERED = {
    "queue": [{"order": "risk"}, {"status": "all"}, {"kind": "fix"}, {"agent": "forge"}, {"q": "rare words"}],
    "memories": [{"q": "open a file"}, {"status": "revoked"}, {"kind": "fix"}],
    "conversations": [{"q": "open a file"}],
    "audit": [{"action": "member"}, {"actor": "forge"}, {"until": "2020-01-01"}],
    "files": [{"file_path": "7.Rmd"}],
}


def api_calls(rows):
    # Records go before the learner and the conversation that hold them.
    holders = ("learners-detail", "conversations-detail", "concept-states-detail")
    for call in sorted(API, key=lambda call: (call.startswith("DELETE"), call.endswith(holders), "learners" in call)):
        (method, name), (allowed, row, body) = call.split(), [*API[call], None, None][:3]
        path, body = address(f"api:{name}", API_ROUTES[call], rows, row), body(rows) if callable(body) else body
        for who in ["owner", "agent"] if method == "GET" else ["agent" if "agent" in allowed else "owner"]:
            if who in allowed and name not in NOT_TIMED:
                yield f"{call} as {who}", who, method, path, body


def page_calls(rows):
    for name in sorted(PAGES, key=lambda name: (name.endswith(("erase", "delete")), name == "learner-erase")):
        readers, posters, row, form = (*PAGES[name], None, None)[:4]
        path = address(name, PAGE_ROUTES[name], rows, row)
        for query in [{}, *FILTERED.get(name, [])] if readers else []:
            yield f"GET {name} page {query or ''}".strip(), "browser", "GET", path, query
        if posters and name not in NOT_TIMED:
            yield f"POST {name} page", "browser", "POST", path, form or {}


def admin_calls(rows):
    for model in admin.site._registry:
        name = f"admin:{model._meta.app_label}_{model._meta.model_name}"
        yield f"GET {name} list", "browser", "GET", reverse(f"{name}_changelist"), {}
        if row := model._default_manager.first():
            yield f"GET {name} row", "browser", "GET", reverse(f"{name}_change", args=[row.pk]), {}


def print_calls(kind):
    project = Project.objects.get(slug="fleet")
    owner, agent = Person(project, "owner", "owner"), Agent(project, "forge")
    calls = {"api": api_calls, "pages": page_calls, "admin": admin_calls}[kind](make_rows(owner, agent))
    print(json.dumps({"keys": {"owner": owner.key, "agent": agent.key}, "calls": list(calls)}))
