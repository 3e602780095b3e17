"""The steps in docs/architecture.md, on a copy of the source and a site that holds data already."""

import json
import shutil
import sys
from pathlib import Path

from django.conf import settings

from tests.servers import Server

FIELDS = """
    seen_on = models.DateField(null=True, blank=True)
    priority = models.IntegerField(default=3)
    safe = models.BooleanField(default=True)
"""
SETUP = "from memory_site.server import sample; sample.create_sample_project()"
USE = """
import json
from tests.cast import Agent, Person
project = Project.objects.get()
agent, owner = Agent(project, "new"), Person(project, "olga", "owner")
note = agent.note("Dated.", seen_on="2026-03-04", priority=0, safe=False)
pages = [owner.review(note).text, owner.page("queue/several/")]
owner.review(note, edit=1).send("decision", {"decision": "approve", "edit-text": "Edited."})
owner.open(f"memory/{note['id']}/edit/").send("text", {"seen_on": "2026-05-06"})
print(json.dumps([pages, agent.get(f"notes/{note['id']}/"), owner.get("audit/")["ok"]]))
"""


def test_a_field_takes_the_model_and_a_migration(tmp_path):
    for name in ["memory_site", "projects", "reviews", "learners", "templates", "static"]:
        shutil.copytree(settings.ASSETS / name, tmp_path / name)
    (script := tmp_path / "manage").write_text(f"#!{sys.executable}\nfrom memory_site.__main__ import main\nmain()")
    script.chmod(0o755)
    site = Server(
        tmp_path / "home",
        command=str(script),
        MEMORY_SITE_HOSTS="testserver",
        PYTHONPATH=str(Path(__file__).parents[2]),
    )
    site.run("migrate")
    site.run("shell", "-c", SETUP)

    model = tmp_path / "projects/models/memory.py"
    source = model.read_text().replace("    expires_at = models.", f"{FIELDS}    expires_at = models.")
    model.write_text(source.replace('["text", "category",', '["text", "seen_on", "priority", "safe", "category",'))
    site.run("makemigrations", "projects")
    site.run("migrate")

    pages, note, is_verified = json.loads(site.run("shell", "-v0", "-c", USE).stdout)
    assert all(text in page for page in pages for text in ["2026-03-04", "<dt>Priority</dt>", "<dt>Safe</dt>"])
    assert note.items() >= {"text": "Edited.", "seen_on": "2026-05-06", "priority": 0, "safe": False}.items()
    assert is_verified
