"""The framework's own hooks work here as its documentation says."""

import pytest
from django.core.validators import RegexValidator
from rest_framework.exceptions import ValidationError
from rest_framework.permissions import BasePermission
from rest_framework.throttling import BaseThrottle

from memory_site.lib.api.serializers import TextField
from projects.api.base import Endpoint
from projects.models import Memory, Project


class Nobody(BasePermission):
    def has_permission(self, request, view):
        return False


class Never(BaseThrottle):
    def allow_request(self, request, view):
        return False


@pytest.mark.parametrize(
    ("setting", "value", "status"), [("permission_classes", Nobody, 403), ("throttle_classes", Never, 429)]
)
def test_an_endpoint_obeys_its_permissions_and_throttles(owner, monkeypatch, setting, value, status):
    monkeypatch.setattr(Endpoint, setting, [value])
    owner.get("notes/", expect=status)
    owner.post("notes/", {"text": "One."}, expect=status)
    assert not Memory.objects.exists()


@pytest.mark.parametrize("text", ["abcd", "123"])
def test_a_field_with_validators_keeps_its_length_check(text):
    field = TextField(3, validators=[RegexValidator("^[a-z]+$")])
    assert field.run_validation("abc") == "abc"
    with pytest.raises(ValidationError):
        field.run_validation(text)


def test_work_that_needs_the_projects_lock_fails_without_it(project):
    with project.writing():
        project.assert_locked()
    with pytest.raises(AssertionError):
        project.assert_locked()


@pytest.mark.parametrize(("policy", "count"), [("required", 1), ("optional", 2)])
def test_the_trust_filter_is_the_same_in_sql_and_on_a_row(owner, agent, policy, count):
    owner.patch("", {"review_policy": policy})
    owner.note("Approved.")
    owner.note("Expired.", expires_at="2001-01-01T00:00:00Z")
    agent.note("Pending.")
    owner.decide(agent.note("Rejected."), "reject")
    project = Project.objects.get()
    served = {row for row in Memory.objects.all() if row.is_served_in(project)}
    assert served == set(Memory.objects.served(project)) and len(served) == count
