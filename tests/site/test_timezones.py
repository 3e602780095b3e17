"""Pages show and read times in the reader's zone. Everything else stays in UTC."""

from datetime import datetime

import pytest
from django.contrib.auth.models import User

from learners.models import Episode
from memory_site.lib.timezones import COOKIE_NAME
from projects.models import Key, Memory
from reviews.audit.log import Log

NEW_YORK, TOKYO = "America/New_York", "Asia/Tokyo"
# New York's clocks show 01:30 at both of these.
REPEATED = ["2040-11-04T05:30:00.250000Z", "2040-11-04T06:30:00.250000Z"]


def move(person, zone):
    person.browser.cookies[COOKIE_NAME] = zone


def expiry(caller, note):
    return caller.get(f"notes/{note['id']}/")["expires_at"]


@pytest.fixture
def superuser(owner):
    User.objects.update(is_staff=True, is_superuser=True)
    return owner


@pytest.mark.parametrize(
    ("zone", "shown"),
    [
        (NEW_YORK, "08:00:00 EDT"),
        ("Asia/Kathmandu", "17:45:00 UTC+0545"),
        *((bad, "12:00:00 UTC") for bad in ["", "Mars/Olympus", "America", "../UTC", "localtime", "x" * 3000]),
    ],
)
def test_an_exact_time_names_its_zone(reviewer, zone, shown):
    note = reviewer.note("Use UTC.", expires_at="2040-07-01T12:00:00Z")
    move(reviewer, zone)
    assert shown in reviewer.page(f"memory/{note['id']}/")
    assert shown in reviewer.page(f"chunks/{note['chunk']}/revisions/1/")


def test_the_admin_shows_and_reads_the_readers_zone(superuser):
    move(superuser, TOKYO)
    tab = superuser.open("/admin/projects/key/add/")
    assert "Expires (Asia/Tokyo)" in tab
    tab.send("agent", {"project": superuser.project.pk, "agent": "new", "expires_at": "2040-07-01T09:00"})
    assert Key.objects.get(agent="new").expires_at.isoformat() == "2040-07-01T00:00:00+00:00"
    assert "2040-07-01 09:00:00 JST" in superuser.page("/admin/projects/key/")


@pytest.mark.parametrize(("typed", "stored"), [("2040-01-10T09:00", "14:00"), ("2040-07-10T09:00", "13:00")])
def test_a_typed_time_means_what_its_label_said_after_the_zone_changes(owner, typed, stored):
    move(owner, NEW_YORK)
    keys, notes = owner.open("keys/"), owner.open("memory/new/note/")
    assert f"Expires ({NEW_YORK})" in keys
    move(owner, TOKYO)
    keys.send("agent", {"agent": "new", "expires_at": typed})
    refused = notes.send("text", {"expires_at": typed}, expect=None)  # it has no text, and comes back in the new zone
    assert f"Expires ({TOKYO})" in refused
    refused.send("text", {"text": "Use UTC."})
    for row in [Key.objects.get(agent="new"), Memory.objects.get()]:
        assert row.expires_at.isoformat() == f"{typed[:11]}{stored}:00+00:00"


@pytest.mark.parametrize("stored", [*REPEATED, "9999-12-31T23:59:59Z"])
@pytest.mark.parametrize("path", ["memory/{id}/edit/", "/admin/projects/note/{id}/change/"])
@pytest.mark.parametrize("zones", [(NEW_YORK, NEW_YORK), (NEW_YORK, TOKYO), (TOKYO, "")])
def test_saving_leaves_an_untouched_time_alone(superuser, stored, path, zones):
    note = superuser.note("Use UTC.", expires_at=stored)
    move(superuser, zones[0])
    tab = superuser.open(path.format(**note))
    move(superuser, zones[1])
    tab.send("text", {"text": "Always use UTC."})
    assert (Memory.objects.get().text, expiry(superuser, note)) == ("Always use UTC.", stored)


def test_an_untouched_time_does_not_revert_someone_elses_change(owner, reviewer):
    note = owner.note("Use UTC.", expires_at=REPEATED[0])
    move(reviewer, NEW_YORK)
    tab = reviewer.open(f"memory/{note['id']}/edit/")
    owner.patch(f"notes/{note['id']}/", {"expires_at": REPEATED[1]})
    tab.send("text", {"text": "Always use UTC."}, expect=None).send("text")
    assert (Memory.objects.get().text, expiry(owner, note)) == ("Always use UTC.", REPEATED[1])


@pytest.mark.parametrize(
    ("typed", "error"),
    [("2040-03-11T02:30", "clocks change"), ("2040-11-04T01:30", "clocks change"), ("9999-12-31T23:59", "valid")],
)
def test_a_time_that_is_not_one_moment_is_refused(reviewer, typed, error):
    move(reviewer, NEW_YORK)
    tab = reviewer.open("memory/new/note/").send("text", {"text": "Use UTC.", "expires_at": typed}, expect=None)
    assert error in tab
    assert not Memory.objects.exists()


def test_the_admin_falls_back_to_utc_for_a_time_beyond_the_zones_calendar(superuser):
    superuser.post("keys/", {"agent": "new", "expires_at": "9999-12-31T23:59:59Z"})
    move(superuser, TOKYO)
    assert "9999-12-31 23:59:59 UTC" in superuser.page("/admin/projects/key/")


def test_a_learners_record_is_corrected_in_the_readers_zone(agent, reviewer):
    row = agent.post("episodes/", {"learner": "s01", "type": "insight", "content": "Saw it."})
    Episode.objects.update(timestamp=(stored := datetime.fromisoformat("2025-11-02T06:30:00.5Z")))
    move(reviewer, NEW_YORK)
    path = f"learners/records/episodes/{row['id']}/"
    assert reviewer.open(path).value("timestamp") == "2025-11-02T01:30:00"
    reviewer.open(path).send("content", {"content": "Saw why."})
    assert Episode.objects.values_list("content", "timestamp").get() == ("Saw why.", stored)
    reviewer.open(path).send("content", {"timestamp": "2025-11-02T22:00"})
    assert agent.get(f"episodes/{row['id']}/")["timestamp"] == "2025-11-03T03:00:00Z"
    assert "insight 2025-11-03" in reviewer.page(f"learners/{Episode.objects.get().learner_id}/context/")


def test_the_period_of_a_keys_work_keeps_its_zone(owner, agent):
    agent.submit()
    move(owner, TOKYO)
    period = {"since": "2020-01-01T09:00", "since_zone": NEW_YORK}
    tab = owner.open(f"keys/{agent.actor.key.pk}/work/", **period, revoke=1)
    assert "23:00:00 JST" in tab
    after = owner.browser.post(tab.address, {"confirm": tab.offered("confirm")[0]}, follow=True)
    assert "Revoked 1." in after.text
    assert 'value="2020-01-01T23:00:00"' in after.text


@pytest.mark.parametrize(
    ("zone", "day", "start"),
    [(TOKYO, "2025-06-02", "2025-06-01T15:00Z"), ("America/Santiago", "2025-09-07", "2025-09-07T04:00Z")],
)
def test_the_audit_filters_take_days_in_the_zone_that_they_name(owner, zone, day, start):
    with owner.project.writing():
        log = Log(owner.actor)
        log.now = datetime.fromisoformat(start)
        log.append("custom.midnight")
        log.save()
    move(owner, zone)
    assert owner.open("audit/").value("zone") == zone
    move(owner, NEW_YORK)
    since, until = (owner.page("audit/", action="custom", zone=zone, **{name: day}) for name in ("since", "until"))
    assert f"From ({zone})" in since
    assert ("No event matches" in since, "No event matches" in until) == (False, True)


def test_the_api_and_exports_ignore_the_cookie(owner, agent):
    agent.post("episodes/", {"learner": "s01", "type": "insight", "content": "Saw it."})
    owner.client.cookies[COOKIE_NAME] = TOKYO
    assert owner.note("Use UTC.", expires_at="2040-07-01T12:00:00")["expires_at"] == "2040-07-01T12:00:00Z"
    paths = ["exports/audit.csv", f"learners/{Episode.objects.get().learner_id}/export/"]
    in_utc = [owner.browser.get(f"/p/fleet/{path}").getvalue() for path in paths]
    move(owner, TOKYO)
    assert [owner.browser.get(f"/p/fleet/{path}").getvalue() for path in paths] == in_utc
