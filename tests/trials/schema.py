"""Schemathesis over the whole OpenAPI schema."""

import subprocess
import sys
from pathlib import Path

from tests.benchmarks.measure import Site, database, report

CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
SEED = """
from tests.cast import Agent, Person
from tests.site.routes import make_rows
project = Project.objects.get()
make_rows(Person(project, "second", "owner"), Agent(project, "forge"))
"""


def run(options):
    with Site(options.folder / "home", MEMORY_SITE_HOSTS="testserver", **database()) as site:
        [keys] = site.start().keys("p")
        site.run("shell", "-c", SEED, cwd=Path(__file__).parents[2])
        # Deleting its own key or member would turn the rest of the run into 401s.
        (options.folder / "schemathesis.toml").write_text(
            '[parameters]\nslug = "p"\n[[operations]]\ninclude-path-regex = "/(keys|members)/.id./"\n'
            "parameters = { id = 3 }\n"
        )
        arguments = ["run", f"{site.url}/api/v1/schema/", "-H", f"Authorization: Bearer {keys[0]}", "-c", CHECKS]
        arguments += ["--max-examples", "20", "--seed", "1", "--suppress-health-check", "all"]
        subprocess.run([Path(sys.executable).with_name("schemathesis"), *arguments], cwd=options.folder, check=True)
        assert site.api("p", keys[0]).get("audit/")["ok"]
    report("Schemathesis: no 5xx and no mismatch", "passed")
