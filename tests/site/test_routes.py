"""Walks every route as each role, as an outsider and with no credentials."""

import json

import pytest
from django.contrib import admin
from django.db import transaction
from django.test import Client
from django.urls import URLResolver, get_resolver, reverse

from tests.cast import Caller
from tests.site.routes import ANYONE, API, PAGES, SIGNED_IN, make_rows

ARGUMENTS = {
    "name": "audit.csv",
    "slug": "fleet",
    "number": 1,
    "kind": "note",
    "records": "episodes",
    "token": "x",
    "uidb64": "x",
}


def walk(patterns, namespace=None, names=()):
    for pattern in patterns:
        arguments = (*names, *pattern.pattern.regex.groupindex)
        if isinstance(pattern, URLResolver):
            yield from walk(pattern.url_patterns, pattern.namespace or namespace, arguments)
        else:
            yield namespace, pattern, arguments


ROUTES = list(walk(get_resolver().url_patterns))
PAGE_ROUTES = {pattern.name: names for namespace, pattern, names in ROUTES if namespace is None}
API_ROUTES = {
    f"{method.upper()} {pattern.name}": names
    for namespace, pattern, names in ROUTES
    if namespace == "api"
    for method in pattern.callback.actions
    if method != "head"
}


@pytest.fixture
def cast(viewer, reviewer, owner, outsider, agent):
    return {"viewer": viewer, "reviewer": reviewer, "owner": owner, "outsider": outsider, "agent": agent}


def address(name, names, rows, row):
    return reverse(name, kwargs={each: (ARGUMENTS | {"pk": rows.get(row)})[each] for each in names})


def attempt(send, *arguments, **options):
    with transaction.atomic():
        response = send(*arguments, **options)
        transaction.set_rollback(True)
    return response


def outcome(response):
    if response.status_code == 401 or response.get("Location", "").startswith("/login/?next="):
        return "sign in"
    return {403: "refused", 404: "refused", 405: "wrong method", 400: "invalid"}.get(response.status_code, "allowed")


def expected(who, allowed):
    if allowed == ANYONE or who in allowed:
        return "allowed"
    return "sign in" if who == "nobody" else "refused"


def test_every_route_is_known():
    assert {namespace for namespace, _, _ in ROUTES} == {None, "api", "admin"}
    assert set(PAGE_ROUTES) == set(PAGES)
    assert set(API_ROUTES) == set(API)


def test_pages_admit_only_whom_they_should(cast):
    rows, wrong = make_rows(cast["owner"], cast["agent"]), []
    for name in sorted(PAGES, key=lambda name: name == "logout"):
        readers, posters, row, form = (*PAGES[name], None, None)[:4]
        url = address(name, PAGE_ROUTES[name], rows, row)
        for method, allowed in [("get", readers), ("post", posters)]:
            for who in [*SIGNED_IN, "nobody"] if allowed else []:
                # An API key opens no page.
                client = cast[who].browser if who in cast else cast["owner"].client
                response = attempt(getattr(client, method), url, form if method == "post" else None)
                hidden = who != "outsider" or "slug" not in PAGE_ROUTES[name] or response.status_code == 404
                wanted = "refused" if name == "setup" else expected(who, allowed)
                if outcome(response) != wanted or not hidden:
                    wrong.append((method, name, who, response.status_code))
    assert wrong == []


def test_the_api_admits_only_whom_it_should(cast):
    rows, wrong = make_rows(cast["owner"], cast["agent"]), []
    for route, rule in API.items():
        (method, name), (allowed, row, body) = route.split(), (*rule, None, None)[:3]
        body = body(rows) if callable(body) else body or {}
        sent = {"query_params": body} if method == "GET" else {"data": json.dumps(body)}
        url = address(f"api:{name}", API_ROUTES[route], rows, row)
        for who in [*cast, "nobody"]:
            # A signed-in browser is no key.
            client = cast[who].client if who in cast else cast["owner"].browser
            response = attempt(client.generic, method, url, content_type="application/json", **sent)
            if outcome(response) != expected(who, allowed) or (who == "outsider" and response.status_code != 404):
                wrong.append((route, who, response.status_code))
    assert wrong == []


def test_an_id_from_another_project_is_not_found(cast):
    rows, outsider, found = make_rows(cast["owner"], cast["agent"]), cast["outsider"], []
    for route, (_, row, *body) in ((route, rule) for route, rule in API.items() if rule[1:2] and rule[1]):
        method, name = route.split()
        url = address(f"api:{name}", API_ROUTES[route], rows, row).replace("/fleet/", "/elsewhere/")
        data = json.dumps(body[0] if body else {})
        found += [route] * (outsider.client.generic(method, url, data, "application/json").status_code != 404)
    for name, (readers, _, row, *form) in ((name, rule) for name, rule in PAGES.items() if rule[2:3] and rule[2]):
        url = address(name, PAGE_ROUTES[name], rows, row).replace("/fleet/", "/elsewhere/")
        found += [name] * ((outsider.browser.get if readers else outsider.browser.post)(url, *form).status_code != 404)
    assert found == []


def test_the_admin_admits_only_staff(cast):
    pages = [f"admin:{model._meta.app_label}_{model._meta.model_name}_changelist" for model in admin.site._registry]
    for client in [Client(), cast["owner"].browser, cast["owner"].client]:
        for page in ["admin:index", *pages]:
            assert "login/" in client.get(reverse(page))["Location"]


def test_pages_forbid_inline_script_and_need_a_csrf_token(owner):
    policy = owner.browser.get("/p/fleet/queue/")["Content-Security-Policy"]
    assert "default-src 'self'" in policy and "unsafe" not in policy
    owner.browser.handler.enforce_csrf_checks = True
    owner.send("settings/delete/", {"confirm": "fleet"}, expect=403)


def test_a_key_limited_to_a_learner_reaches_nothing_else(cast, project):
    rows = make_rows(cast["owner"], cast["agent"])
    limited = Caller(project, cast["owner"].post("keys/", {"agent": "forge", "learner": "teo"})["key"])
    reached = {}
    for route, rule in API.items():
        (method, name), (_, row, body) = route.split(), (*rule, None, None)[:3]
        body = body(rows) if callable(body) else body or {}
        sent = {"query_params": body} if method == "GET" else {"data": json.dumps(body)}
        url = address(f"api:{name}", API_ROUTES[route], rows, row)
        response = attempt(limited.client.generic, method, url, content_type="application/json", **sent)
        if outcome(response) != "refused":
            reached[route] = response.json()
    # What it does reach is empty, or its own learner's.
    assert [row["learner"] for row in reached.pop("GET learners-list")["results"]] == ["teo"]
    assert reached.pop("POST messages-list")["learner"] == "teo"
    assert reached.pop("POST turns-list")["user"] == "Hi"
    assert reached.pop("GET costs-totals")["calls"] == 0
    assert [route for route, answer in reached.items() if answer.get("results") != []] == []
