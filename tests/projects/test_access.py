import re
from datetime import timedelta

import pytest
from django.contrib.auth.models import User
from django.core.management import CommandError
from django.test import Client
from django.utils import timezone

from projects.models import Key, Project
from tests.cast import PASSWORD, Caller


def accept(link, password="a new long phrase"):
    client = Client()
    form = client.get(link, follow=True)
    address = form.redirect_chain[-1][0] if form.redirect_chain else link
    return client.post(address, {"new_password1": password, "new_password2": password}, follow=True)


def test_commands_set_up_a_project_a_member_and_keys(project, command):
    command("create_project", "docks")
    link = command("add_member", "docks", "ana", "--role", "reviewer").split()[-1]
    key = command("create_key", "docks", "--user", "ana")
    assert re.fullmatch(r"msk_\w{48}\n", key)
    caller = Caller(Project.objects.get(slug="docks"), key.strip())
    assert caller.note("Hello.")["approved_by"] == "ana"
    assert accept(link).redirect_chain[-1][0] == "/p/docks/queue/"
    assert "used or too old" in accept(link, "another long phrase").text
    assert "active\tuser\tana" in command("list_keys", "docks")
    command("revoke_key", "docks", key[:12])
    assert "revoked" in caller.get("notes/", expect=401)["detail"]
    command("remove_member", "docks", "ana")
    assert not Key.objects.exists()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["create_project", "fleet"], "exists already"),
        (["create_project", "a b"], "letters, digits"),
        (["create_key", "nowhere", "--agent", "a"], "no project nowhere"),
        (["create_key", "fleet", "--user", "nobody"], "not a member"),
        (["create_key", "fleet", "--agent", ""], "blank"),
        (["create_key", "fleet", "--agent", "a", "--expires", "2001-01-01"], "in the past"),
        (["add_member", "fleet", "a b", "--role", "owner"], "valid username"),
    ],
)
def test_a_command_names_what_is_wrong(project, command, arguments, cause):
    with pytest.raises(CommandError, match=cause):
        command(*arguments)


def test_a_key_is_shown_once_and_stored_hashed(owner):
    secret = re.search(r"msk_\w{48}", owner.send("keys/", {"agent": "bot"}))[0]
    assert Caller(owner.project, secret).note("Hi.")["status"] == "pending"
    assert secret not in owner.page("keys/") + str(owner.list("keys/")) + str(list(Key.objects.values()))


def test_a_key_stops_when_it_expires_or_its_account_is_deactivated(agent, reviewer):
    Key.objects.filter(agent="forge").update(expires_at=timezone.now() - timedelta(seconds=1))
    User.objects.update(is_active=False)
    assert "expired" in agent.get("notes/", expect=401)["detail"]
    assert "deactivated" in reviewer.get("notes/", expect=401)["detail"]


def test_a_members_key_follows_their_role(owner, reviewer):
    owner.post("members/", {"username": "RUI", "role": "viewer"}, expect=200)
    reviewer.post("notes/", {"text": "No."}, expect=403)


def test_a_member_manages_only_their_own_keys(reviewer, agent):
    reviewer.post("keys/", {"agent": "bot"}, expect=403)
    own = reviewer.post("keys/", {})
    assert {key["holder"] for key in reviewer.list("keys/")} == {"rui"}
    reviewer.delete(f"keys/{agent.actor.key.pk}/", expect=404)
    reviewer.delete(f"keys/{own['id']}/")
    Caller(reviewer.project, own["key"]).get("notes/", expect=401)


def test_an_owner_invites_from_the_page(owner):
    link = re.search(r"http://\S+/invitation/[\w/-]+", owner.send("members/", {"username": "ana", "role": "viewer"}))[0]
    assert "All caught up" in accept(link).text


def test_an_invitation_never_opens_someone_elses_account(owner, outsider):
    assert outsider.post("members/", {"username": "olga", "role": "viewer"})["invitation"] is None
    assert owner.post("members/", {"username": "ana", "role": "owner"})["invitation"]
    outsider.post("members/", {"username": "ana", "role": "viewer"}, expect=409)


def test_removing_an_invited_member_ends_the_invitation(owner, outsider):
    member = owner.post("members/", {"username": "ana", "role": "viewer"})
    owner.delete(f"members/{member['id']}/")
    outsider.post("members/", {"username": "ana", "role": "owner"})
    assert "used or too old" in accept(member["invitation"]).text


def test_the_last_owner_cannot_leave(owner):
    owner.post("members/", {"username": "olga", "role": "viewer"}, expect=409)
    owner.delete(f"members/{owner.list('members/')[0]['id']}/", expect=409)


def test_signing_in_is_throttled(reviewer, client):
    statuses = [client.post("/login/", {"username": "rui", "password": "guess"}).status_code for _ in range(5)]
    assert statuses == [200, 200, 200, 200, 429]
    assert "15 minutes" in client.post("/login/", {"username": "rui", "password": PASSWORD}).text


def test_a_password_can_be_changed(reviewer, client):
    new = "a different phrase"
    reviewer.send("/password/", {"old_password": PASSWORD, "new_password1": new, "new_password2": new})
    assert client.post("/login/", {"username": "rui", "password": new}).status_code == 302


def test_anyone_signed_in_can_start_rename_and_delete_a_project(viewer):
    assert "Created Docks" in viewer.send("/projects/", {"slug": "docks", "name": "Docks"})
    assert "exists already" in viewer.send("/projects/", {"slug": "docks"})
    assert "Piers" in viewer.send("/p/docks/settings/", {"name": "Piers", "review_policy": "optional"})
    viewer.send("/p/docks/settings/delete/", {"confirm": "dock"}, expect=400)
    assert "Deleted Piers" in viewer.send("/p/docks/settings/delete/", {"confirm": "docks"})
