"""Access ends when it should, and an old tab does not bring it back."""

import re

import pytest
from django.contrib.auth.models import User

from memory_site.transfer.upgrade import upgrade_project
from projects.actions.projects import create_project
from projects.actor import Actor
from projects.audit import record_event
from projects.models import Key, Member, Project
from tests.cast import Caller, Person
from tests.projects.test_access import accept


@pytest.fixture
def co_owner(owner):
    """Another owner, who has made an agent's key and let a project of their own read this one."""
    person = Person(owner.project, "carl", "owner")
    person.agent = Caller(owner.project, person.post("keys/", {"agent": "bot"})["key"])
    person.at_home = Person(create_project(slug="home"), "carl", "owner")
    person.at_home.patch("", {"shared": "fleet"})
    owner.note("Indent with tabs.")
    return person


def remove(owner, user):
    assert "That ended the key of bot and the share with home." in owner.open("members/").send(
        f"/{Member.objects.get(user=user, project=owner.project).pk}/remove/"
    )


def demote(owner, user):
    owner.post("members/", {"username": user.username, "role": "viewer"})


def deactivate(owner, user):
    User.objects.filter(pk=owner.user.pk).update(is_staff=True, is_superuser=True)
    owner.open(f"/admin/auth/user/{user.pk}/change/").send("is_active", {"is_active": None})


@pytest.mark.parametrize("leave", [remove, demote, deactivate])
def test_a_former_owners_keys_shares_and_copied_invitations_end(owner, co_owner, agent, leave):
    link = co_owner.post("members/", {"username": "ana", "role": "owner"})["invitation"]
    assert "made by carl" in owner.page("keys/") and "shared by carl" in owner.page("settings/")
    assert co_owner.agent.found("indent") == co_owner.at_home.found("indent") == ["Indent with tabs."]
    leave(owner, co_owner.user)
    co_owner.agent.get("notes/", expect=401)
    assert Project.objects.get(slug="home").shared is None and agent.found("indent")
    assert [(each["action"], each["data"]) for each in owner.list("events/", action="share")] == [
        ("share.started", {"reader": "home"}),
        ("share.ended", {"reader": "home"}),
    ]
    assert "used or too old" in accept(link).text


def test_deleting_either_project_of_a_share_is_in_the_others_log(owner, co_owner):
    co_owner.at_home.send("settings/delete/", {"confirm": "home"})
    assert owner.list("events/")[-1]["action"] == "share.ended"


def test_an_invitation_ends_with_its_project(owner, outsider):
    link = outsider.post("members/", {"username": "ana", "role": "viewer"})["invitation"]
    outsider.send("settings/delete/", {"confirm": "elsewhere"})
    fresh = owner.post("members/", {"username": "ana", "role": "owner"})["invitation"]
    assert "used or too old" in accept(link).text and "All caught up" in accept(fresh).text


def test_an_invitation_that_a_co_owner_could_copy_does_not_open_a_second_project(owner, co_owner):
    link = owner.post("members/", {"username": "ana", "role": "viewer"})["invitation"]
    co_owner.at_home.post("members/", {"username": "ana", "role": "viewer"})
    assert "used or too old" in accept(link).text


def test_an_old_settings_tab_does_not_restart_a_share(owner, co_owner):
    tab = co_owner.at_home.open("settings/")
    owner.open("settings/").send("reader", {"reader": "home"})
    tab.send("name", {"name": "Renamed"})
    assert Project.objects.values_list("name", "shared").get(slug="home") == ("Renamed", None)


def test_an_old_members_tab_brings_back_neither_a_member_nor_a_role(owner, reviewer):
    member = Member.objects.get(user=reviewer.user)
    tab, form = owner.open("members/"), f"/{member.pk}/change/"
    owner.post("members/", {"username": "rui", "role": "viewer"})
    tab.send(form, {"groups": "7b"})
    assert Member.objects.values_list("role", "groups").get(pk=member.pk) == ("viewer", ["7b"])
    owner.delete(f"members/{member.pk}/")
    assert "no longer a member" in tab.send(form, {"role": "owner"})
    assert not Member.objects.filter(user=reviewer.user).exists()


def test_inviting_a_member_again_changes_nothing(owner, reviewer):
    assert "rui is reviewer here already" in owner.open("members/").send(
        "username", {"username": "RUI", "role": "viewer"}
    )
    assert Member.objects.get(user=reviewer.user).role == "reviewer"


@pytest.mark.parametrize("path", ["keys/connect/", "keys/", "/admin/projects/key/add/"])
def test_sending_a_key_form_again_makes_no_second_key(owner, path):
    User.objects.update(is_staff=True, is_superuser=True)
    tab, typed = owner.open(path), {"agent": "bot", "project": owner.project.pk}
    assert len({re.search(r"msk_\w{48}", tab.send("agent", typed).text)[0] for _ in range(2)}) == 1
    owner.open(path).send("agent", typed)
    assert Key.objects.filter(agent="bot").count() == 2


def test_ordinary_mistakes_come_back_to_their_form(owner, agent):
    tab = owner.open("settings/").send("confirm", {"confirm": "flet"}, expect=400)
    assert "give the project" in tab and tab.value("confirm") == "flet"
    for form, typed in [("/remove/", {}), ("/change/", {"role": "viewer"})]:
        tab = owner.open("members/").send(form, typed)
        assert "A project needs an owner" in tab and "Invite someone" in tab
    agent.post("attempts/", {"learner": "mira", "concept": "ratio", "correct": True})
    tab = owner.open("learners/concepts/").send("into", {"into": "shar"}, expect=400)
    assert tab.value("into") == "shar"


def invite(person, username):
    return person.post("members/", {"username": username, "role": "owner"})["invitation"]


def test_the_upgrade_ends_once_the_invitations_that_a_removed_owner_could_hold(project, owner):
    copied = invite(owner, "ana")
    bob = Person(project, "bob", "owner")
    made = invite(bob, "carl")
    with project.writing():  # all that 0.1.0 did
        Member.objects.filter(user=bob.user).delete()
        record_event(Actor.operator(project), "member.removed", member="bob")
    later = invite(owner, "dora")
    upgrade_project(project)
    assert all("used or too old" in accept(link).text for link in (copied, made))
    fresh = invite(owner, "carl")
    upgrade_project(project)
    assert all("All caught up" in accept(link).text for link in (later, fresh))


def test_an_upgrade_spares_an_invitation_that_was_renewed_after_a_removal(project, owner, co_owner):
    invite(co_owner, "ana")
    demote(owner, co_owner.user)
    fresh = invite(owner, "ana")
    upgrade_project(project)
    assert "All caught up" in accept(fresh).text
