import pytest
from django.core.management import CommandError
from django.db import DatabaseError, connection, transaction

from projects.models import Memory, Project
from reviews.audit import triggers
from reviews.models import Chunk, Decision, Event, EventDetail, Revision


@pytest.fixture
def history(agent, reviewer):
    reviewer.decide(agent.note("Use port 8140."), comment="Checked.")
    agent.note("Pending.")
    reviewer.decide(agent.submit(), "reject")


def run(*statements):
    with transaction.atomic(), connection.cursor() as cursor:
        for statement in statements:
            cursor.execute(statement)


def run_without_triggers(*statements):
    connection.check_constraints()  # PostgreSQL alters no table that has checks pending
    triggers.remove(connection)
    run(*statements)


@pytest.mark.parametrize(
    "statement",
    ["UPDATE reviews_event SET actor = 'x'", "DELETE FROM reviews_event", "UPDATE reviews_revision SET text = ''"],
)
def test_the_database_refuses_to_change_history(history, statement):
    with pytest.raises(DatabaseError, match="cannot be changed"):
        run(statement)


def test_the_database_refuses_its_own_back_door(history):
    connection.check_constraints()
    statement = {
        "sqlite": "INSERT OR REPLACE INTO reviews_event SELECT * FROM reviews_event",
        "postgresql": "TRUNCATE reviews_event CASCADE",
    }[connection.vendor]
    with pytest.raises(DatabaseError, match="cannot be changed"):
        run(statement)


@pytest.mark.tampers
@pytest.mark.parametrize(
    ("statements", "fault"),
    [
        (["UPDATE reviews_event SET record = replace(record, 'rui', 'bob') WHERE seq = 6"], "Event 6 does not match"),
        (["UPDATE reviews_event SET actor = 'user:bob' WHERE seq = 6"], "Event 6 differs"),
        (["DELETE FROM reviews_event WHERE seq = 3"], "Event 3 is missing"),
        (["DELETE FROM reviews_event WHERE seq = 9"], "Event 9 is missing"),
        ([f"UPDATE reviews_event SET seq = {a} WHERE seq = {b}" for a, b in [(0, 2), (2, 3), (3, 0)]], "Event 2 "),
        (["UPDATE reviews_revision SET text = replace(text, '8140', '1')"], "Revision 1 of chunk"),
        (["UPDATE reviews_revision SET author = 'user:bob'"], "Revision 1 of chunk"),
        (["UPDATE projects_memory SET text = 'Use port 1.' WHERE status = 'approved'"], "differs from revision 1"),
        (["UPDATE projects_memory SET pinned = TRUE"], "differs from revision 1"),
        (["UPDATE projects_memory SET status = 'approved'"], "The status of note"),
        (["UPDATE reviews_chunk SET status = 'approved', approved_id = latest_id"], "The status of chunk"),
        (["UPDATE reviews_decision SET verdict = 'approve'"], "The decisions on chunk"),
        (["UPDATE reviews_eventdetail SET text = '{}'"], "The text of event 6"),
        (["DELETE FROM reviews_eventdetail"], "The text of event 6"),
        (["UPDATE projects_project SET review_policy = 'optional'"], "review policy"),
    ],
)
def test_a_change_behind_the_sites_back_is_named(history, command, reviewer, statements, fault):
    assert "9 events verify" in command("verify_audit")
    run_without_triggers(*statements)
    with pytest.raises(CommandError, match=fault):
        command("verify_audit", "fleet")
    assert reviewer.get("audit/")["ok"] is False
    assert "does not verify" in reviewer.page("audit/verify/")


@pytest.mark.tampers
def test_rows_added_or_removed_without_an_event_are_named(history, command, project):
    stray = Memory.objects.create(project=project, kind="note", text="Planted.", status="approved")
    with pytest.raises(CommandError, match="never went through review"):
        command("verify_audit")
    stray.delete()
    Chunk.objects.filter(kind="output").delete()
    with pytest.raises(CommandError, match="event 8 is gone"):
        command("verify_audit")


@pytest.mark.tampers
def test_only_a_checkpoint_exposes_a_tidy_truncation(history, command, owner):
    checkpoint = command("audit_checkpoint", "fleet").strip()
    assert "verify" in command("verify_audit", "--checkpoint", checkpoint)
    run_without_triggers("DELETE FROM reviews_event WHERE seq = 11")
    Project.objects.update(event_count=10, event_hash=Event.objects.get(seq=10).hash)
    assert "10 events verify" in command("verify_audit")
    with pytest.raises(CommandError, match="Event 11 is missing"):
        command("verify_audit", "--checkpoint", checkpoint)
    owner.note("The chain grows again.")
    assert "not the one in the checkpoint" in owner.get("audit/", checkpoint=checkpoint)["fault"]


def test_a_renamed_project_verifies(history, command):
    Project.objects.update(slug="renamed")
    assert command("verify_audit") == "renamed: 9 events verify\n"


def test_erasure_removes_every_copy_and_the_chain_still_verifies(agent, owner):
    note = agent.note("Ana lives at 12 Elm Street.")
    owner.decide(note, edits={"text": "Ana lives on Elm Street."}, comment="Elm is enough.")
    assert agent.found("Elm")
    owner.delete(f"notes/{note['id']}/")
    assert agent.found("Elm") == []
    assert not any(model.objects.exists() for model in [Memory, Chunk, Revision, Decision, EventDetail])
    assert "Elm" not in str(list(Event.objects.values()))
    assert "erased it" in owner.page("audit/")
    assert owner.get("audit/")["ok"]


def test_deleting_a_project_takes_its_log_and_no_other(history, outsider, command):
    with pytest.raises(CommandError, match="slug"):
        command("delete_project", "fleet")
    command("delete_project", "fleet", "--confirm", "fleet")
    assert set(Event.objects.values_list("project__slug", flat=True)) == {"elsewhere"}
    assert not Revision.objects.exists()


@pytest.mark.django_db(transaction=True)
def test_migrating_puts_the_triggers_back(history, command):
    triggers.remove(connection)
    command("migrate")
    with pytest.raises(DatabaseError, match="cannot be changed"):
        run("DELETE FROM reviews_event")
