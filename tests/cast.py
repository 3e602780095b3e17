"""The people and agents that tests act as."""

import json
from functools import cache, cached_property

from django.contrib.auth.hashers import make_password
from django.contrib.auth.models import User
from django.test import Client

from projects.actions.keys import create_key
from projects.actions.members import add_member
from projects.actor import Actor
from tests.forms import Tab

PASSWORD = "correct horse battery"


@cache
def _password_hash():
    return make_password(PASSWORD)


def account(username, **fields):
    return User.objects.get_or_create(username=username, defaults={"password": _password_hash(), **fields})[0]


class Caller:
    """Calls the API with a key. Methods check the status and give the parsed answer."""

    def __init__(self, project, key):
        self.project, self.key = project, key
        self.base = f"/api/v1/projects/{project.slug}/"
        self.client = Client(headers={"Authorization": f"Bearer {key}"})

    def request(self, method, path, body=None, *, expect=None, headers=None, **query):
        data = body if isinstance(body, bytes) else b"" if body is None else json.dumps(body)
        address = path if path.startswith(("/", "http")) else self.base + path
        response = self.client.generic(method, address, data, "application/json", query_params=query, headers=headers)
        assert response.status_code in ([expect] if expect else [200, 201, 204]), response.content
        return response.json() if response.content else None

    def get(self, path, **options):
        return self.request("GET", path, **options)

    def post(self, path, body=None, **options):
        return self.request("POST", path, body, **options)

    def patch(self, path, body, **options):
        return self.request("PATCH", path, body, **options)

    def delete(self, path, **options):
        return self.request("DELETE", path, **options)

    def list(self, path, **query):
        """Every row, following the cursor."""
        page = self.client.get(self.base + path, query).json()
        rows = page["results"]
        while page.get("next"):
            page = self.client.get(page["next"]).json()
            rows += page["results"]
        return rows

    def note(self, text, **fields):
        return self.post("notes/", {"text": text, **fields})

    def submit(self, key="mean", **fields):
        return self.post("chunks/", {"key": key, "prompt": "Give the mean.", "response": "mean(x)"} | fields)

    def decide(self, subject, decision="approve", *, expect=None, **fields):
        """Decide on a chunk, or on a memory's chunk, at the revision in that answer."""
        body = {"decision": decision, "revision": subject["revision"]} | fields
        return self.post(f"chunks/{subject.get('chunk', subject['id'])}/decisions/", body, expect=expect)

    def found(self, q, **query):
        return [result["text"] for result in self.get("search/", q=q, **query)["results"]]

    def context(self, **body):
        return self.post("context/", body)["text"]

    def actions(self, chunk):
        return [event["action"] for event in self.list(f"chunks/{chunk.get('chunk', chunk['id'])}/events/")]


class Agent(Caller):
    def __init__(self, project, name):
        key, secret = create_key(actor=Actor.operator(project), agent=name)
        super().__init__(project, secret)
        self.actor = Actor.of_key(key)


class Person(Caller):
    def __init__(self, project, username, role):
        self.user = account(username)
        member, _ = add_member(actor=Actor.operator(project), username=username, role=role)
        self.actor = Actor.of_member(member)
        super().__init__(project, create_key(actor=self.actor)[1])

    @cached_property
    def browser(self):
        client = Client()
        client.force_login(self.user, "django.contrib.auth.backends.ModelBackend")
        return client

    def page(self, path, expect=200, **query):
        response = self.browser.get(self._address(path), query, follow=True)
        assert response.status_code == expect, response.text[-2000:]
        return response.text

    def open(self, path, **query):
        response = self.browser.get(self._address(path), query or None, follow=True)
        assert response.status_code == 200, response.text[-2000:]
        return Tab(self.browser, response)

    def review(self, subject, **query):
        """Open a chunk, or a memory's chunk, in the queue."""
        return self.open("queue/", chunk=subject.get("chunk", subject["id"]), **query)

    def send(self, path, form=None, expect=200):
        response = self.browser.post(self._address(path), form or {}, follow=True)
        assert response.status_code == expect, response.text[-2000:]
        return response.text

    def _address(self, path):
        return path if path.startswith("/") else f"/p/{self.project.slug}/{path}"
