import pytest
from django.apps import apps
from django.db import connection

from memory_site.lib import triggers
from projects.models import Project, Tally
from tests.site.routes import make_rows

TALLIED = [model for model in apps.get_models() if hasattr(model, "tallied_by") and not model._meta.proxy]


def kept():
    return sorted(Tally.objects.values_list("project", "source", "part", "subpart", "count"))


def counted():
    found = {}
    for model in TALLIED:
        for project, *parts in model._base_manager.values_list("project", *model.tallied_by):
            key = (project, model._meta.db_table, *[*(str(part or "") for part in parts), "", ""][:2])
            found[key] = found.get(key, 0) + 1
    return sorted((*key, count) for key, count in found.items())


def test_tallies_follow_writes_decisions_and_deletions(owner, agent, outsider):
    rows = make_rows(owner, agent)
    outsider.note("Elsewhere.")
    notes = agent.post("notes/", [{"text": f"Note {number}."} for number in range(300)])
    assert kept() == counted() != []
    owner.post("decisions/", {"decision": "approve", "chunks": [{"id": n["chunk"], "revision": 1} for n in notes[1:]]})
    owner.post(f"chunks/{notes[1]['chunk']}/undo/")
    owner.delete(f"workflow-nodes/{rows['node']}/")
    owner.delete(f"learners/{rows['learner']}/")
    assert kept() == counted()
    assert owner.get("stats/")["by_status"]["notes"] == {"approved": 299, "pending": 2}
    owner.post("clear/", {"confirm": "fleet"})
    assert kept() == counted()
    Project.objects.all().delete()
    assert kept() == []


@pytest.mark.django_db(transaction=True)
def test_migrating_recounts_what_was_written_without_the_triggers(agent, command):
    triggers.remove(connection, ["tally_projects_memory_insert"])
    agent.note("Uncounted.")
    assert kept() != counted()
    command("migrate")
    assert kept() == counted()
