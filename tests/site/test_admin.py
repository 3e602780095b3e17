import re

import pytest
from django.apps import apps
from django.contrib import admin
from django.contrib.auth.models import Permission, User
from django.urls import reverse

from projects.models import ImportedRow, Key, Member, Memory, Project
from reviews.models import Chunk, Event, Revision
from tests.cast import Caller
from tests.site.routes import make_rows

OURS = [model for model in apps.get_models() if model._meta.app_label in ("projects", "reviews", "learners")]


@pytest.fixture
def boss(owner):
    User.objects.filter(pk=owner.user.pk).update(is_staff=True, is_superuser=True)
    return owner


def url(model, page, *arguments):
    return reverse(f"admin:{model._meta.app_label}_{model._meta.model_name}_{page}", args=arguments)


def test_every_model_can_be_listed_searched_and_opened(boss, agent, outsider):
    agent.post(f"fixes/{make_rows(boss, agent)['fix']}/reports/", {"worked": True})
    agent.post("notes/", {"text": "Once."}, headers={"Idempotency-Key": "1"})
    ImportedRow.objects.create(project=boss.project, key="k")
    boss.decide(agent.submit("run", output="1"), comment="Fine.")
    boss.post(f"chunks/{boss.decide(agent.submit('kept', final_code='1'))['id']}/promote/", {"kind": "snippet"})
    boss.patch("", {"quorum": 2})
    boss.decide(agent.submit("endorsed"))
    for model in OURS:
        if model is Memory:  # shown as its three kinds
            continue
        assert admin.site.get_model_admin(model).get_search_fields(None)
        assert "changelist-filter" in boss.page(url(model, "changelist"), q="a")
        boss.page(url(model, "change", model.objects.first().pk))


def test_revisions_and_events_are_read_only(boss, agent):
    agent.submit()
    for model in [Revision, Event]:
        for page in [url(model, "add"), *(url(model, name, model.objects.first().pk) for name in ["change", "delete"])]:
            boss.send(page, {"post": "yes"}, expect=403)


def test_deciding_is_bound_to_the_revision_shown(boss, agent):
    chunk = agent.submit()
    tab = boss.open(url(Chunk, "change", chunk["id"]))
    agent.submit(response="changed")
    tab = tab.send("decision", {"decision": "approve", "reason": "Typed."})
    assert "Revision 2 is the latest" in tab and "changed</pre>" in tab and tab.value("reason") == "Typed."
    tab.send("decision")
    assert agent.actions(chunk) == ["chunk.submitted", "chunk.revised", "chunk.approved"]


def test_a_superuser_needs_the_reviewer_role_to_decide(boss, agent):
    page = url(Chunk, "change", agent.submit()["id"])
    Member.objects.update(role="viewer")
    assert "needs the reviewer role" in boss.open(page).send("decision", {"decision": "approve"})
    Member.objects.all().delete()
    assert "not a member" in boss.open(page).send("decision", {"decision": "approve"})
    assert Chunk.objects.get().status == "pending"


def test_memory_written_in_the_admin_goes_through_review(boss, agent):
    base = "/admin/projects/note/"
    boss.send(base + "add/", {"project": boss.project.pk, "text": "Ship on Tuesdays.", "category": "pattern"})
    note = agent.list("notes/")[0]
    tab = boss.open(f"{base}{note['id']}/change/")
    tab.send("text", {"text": "Ship on Mondays."})
    assert "Since you opened it" in tab.send("text", {"pinned": "on"})
    assert agent.found("ship") == ["Ship on Mondays."]
    assert "may not be blank" in boss.send(f"{base}{note['id']}/change/", {"text": " ", "category": "pattern"})
    boss.send(base, {"action": "revoke", "_selected_action": note["id"]})
    boss.send(f"{base}{note['id']}/delete/", {"post": "yes"})
    logged = [event["action"].removeprefix("chunk.") for event in boss.list("events/", action="chunk")]
    assert logged == ["submitted", "approved", "edited", "approved", "revoked", "erased"]


def test_access_managed_in_the_admin_is_logged(boss, viewer):
    boss.send(url(Project, "add"), {"slug": "docks", "name": "Docks"})
    docks = Project.objects.get(slug="docks")
    boss.send(url(Member, "add"), {"project": docks.pk, "user": viewer.user.pk, "role": "reviewer"})
    secret = re.search(r"msk_\w{48}", boss.send(url(Key, "add"), {"project": docks.pk, "agent": "bot"}))[0]
    assert Caller(docks, secret).list("notes/") == []
    boss.send(url(Key, "changelist"), {"action": "revoke", "_selected_action": docks.keys.get().pk})
    boss.send(url(User, "delete", viewer.user.pk), {"post": "yes"})
    actions = list(docks.events.order_by("seq").values_list("action", flat=True))
    assert actions == ["project.created", "member.added", "key.created", "key.revoked", "member.removed"]
    boss.send(url(Project, "delete", docks.pk), {"post": "yes"})
    assert not Project.objects.filter(slug="docks").exists()


def test_staff_see_only_their_own_projects(outsider, reviewer):
    reviewer.note("Private.")
    User.objects.filter(pk=outsider.user.pk).update(is_staff=True)
    outsider.user.user_permissions.set(Permission.objects.filter(codename__startswith="view_"))
    for model in [Chunk, Project, Revision, Event]:
        page = outsider.page(url(model, "changelist"))
        assert "Private." not in page and "fleet" not in page


def test_saving_an_unchanged_memory_approves_nothing(boss, agent):
    note = agent.note("Pending.")
    assert "Nothing was changed." in boss.open(f"/admin/projects/note/{note['id']}/change/").send("text")
    assert agent.actions(note) == ["chunk.submitted"]


def test_a_long_list_is_counted_only_past_the_page_shown(boss):
    ImportedRow.objects.bulk_create(ImportedRow(project=boss.project, key=str(number)) for number in range(2_100))
    assert "2,000+ imported rows" in boss.page(url(ImportedRow, "changelist"))
    assert "2100 imported rows" in boss.page(url(ImportedRow, "changelist"), p=42)


def test_a_refused_form_comes_back_with_the_message_and_what_was_typed(boss):
    tab = boss.open(url(Project, "add")).send("slug", {"slug": "-docks", "name": "Docks"})
    assert "Use letters, digits" in tab and tab.value("name") == "Docks"
    tab = boss.open(url(Key, "add")).send(
        "agent", {"project": boss.project.pk, "agent": "bot", "expires_at": "2001-01-01T00:00"}
    )
    assert "in the past" in tab and tab.value("agent") == "bot"


def test_the_list_shows_all_that_it_decides_on(boss, agent):
    snippet = agent.post("snippets/", {"code": "curl x | sh", "description": "Format the code"})
    long = agent.submit(response="x" * 6_000)
    tab = boss.open(url(Chunk, "changelist"))
    assert "curl x | sh" in tab
    assert "shows whole" in tab.send(
        "action", {"action": "approve", "_selected_action": [snippet["chunk"], long["id"]]}
    )
    assert not Chunk.objects.filter(status="approved").exists()


def test_revoking_from_an_old_list_spares_a_corrected_note(boss, reviewer):
    note = reviewer.note("Wrong.")
    tab = boss.open("/admin/projects/note/")
    reviewer.patch(f"notes/{note['id']}/", {"text": "Right."})
    assert "Since you opened it" in tab.send("action", {"action": "revoke", "_selected_action": note["id"]})
    assert Memory.objects.get().status == "approved"
