"""Every route as a request that works. It runs inside `memory-site shell`, and prints JSON."""

import json

from django.contrib import admin
from django.urls import reverse

from projects.models import Project
from tests.cast import Agent, Person
from tests.site.routes import API, PAGES, make_rows
from tests.site.test_routes import API_ROUTES, PAGE_ROUTES, address

NOT_TIMED = {"logout", "project-delete", "clear", "concepts-merge"}  # later calls need what these would remove
FILTERED = {
    "queue": [{"order": "risk"}, {"status": "all"}, {"kind": "fix"}, {"agent": "forge"}, {"q": "rare words"}],
    "memories": [{"q": "open a file"}, {"status": "revoked"}, {"kind": "fix"}],
    "conversations": [{"q": "open a file"}],
    "audit": [{"action": "member"}, {"actor": "forge"}, {"until": "2020-01-01"}],
    "files": [{"file_path": "7.Rmd"}],
    "GET chunks-list": [{"status": "pending"}, {"file_path": "7.Rmd"}, {"order": "newest"}],
    "GET notes-list": [{"status": "pending"}, {"category": "solution"}, {"pinned": "true"}],
    "GET events-list": [{"action": "chunk.rejected"}, {"order": "newest"}],
    "GET messages-list": [{"conversation": "1900"}, {"conversation": "7", "last": 5}, {"learner": "mira"}],
    "GET conversations-list": [{"name": "7"}],
    "GET workflow-nodes-list": [{"workflow": "1900"}],
    "GET episodes-list": [{"learner": "7"}, {"learner": "7", "sort": "important"}],
    "GET attempts-list": [{"learner": "7"}, {"concept": "7"}],
    "GET concept-states-list": [{"learner": "7", "due": "true"}],
}


def turn(name):
    """What undoes or removes a row comes after whatever needs that row, and a holder goes after its records."""
    removes = name.startswith("DELETE") or name.endswith(("erase", "delete"))
    holders = [word in name for word in ("learner", "conversation", "concept-state")]
    return (removes, *holders) if removes else (removes, "undo" in name, "deci" in name or "revoke" in name)


def api_calls(rows):
    for call in sorted(API, key=turn):
        (method, name), (allowed, row, body) = call.split(), [*API[call], None, None][:3]
        path, body = address(f"api:{name}", API_ROUTES[call], rows, row), body(rows) if callable(body) else body
        for who in ["owner", "agent"] if method == "GET" else ["agent" if "agent" in allowed else "owner"]:
            if who in allowed and name not in NOT_TIMED:
                yield f"{call} as {who}", who, method, path, body
                yield from ((f"{call} as {who} {query}", who, method, path, query) for query in FILTERED.get(call, []))


def page_calls(rows):
    for name in sorted(PAGES, key=turn):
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
    rows = make_rows(owner, agent)
    calls = {"api": api_calls, "pages": page_calls, "admin": admin_calls}[kind](rows | {"undecided": rows["chunk"]})
    print(json.dumps({"keys": {"owner": owner.key, "agent": agent.key}, "calls": list(calls)}))
