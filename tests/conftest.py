import io
import os
import subprocess
from urllib.parse import urlsplit

import pytest
from django.conf import settings
from django.core.management import call_command
from django.db import connection

from projects.actions.projects import create_project
from projects.models import Project
from reviews.audit.verify import verify
from tests.cast import Agent, Person
from tests.servers import COMMAND, Server


@pytest.fixture
def project(db, request):
    """Whatever a test does to it through the site, its log must verify at the end."""
    yield create_project(slug="fleet")
    if not request.node.get_closest_marker("tampers"):
        assert [verify(each).fault for each in Project.objects.all() if not verify(each).ok] == []
    if not connection.in_atomic_block:
        Project.objects.all().delete()  # the only way to empty the log before Django flushes the tables


@pytest.fixture
def owner(project):
    return Person(project, "olga", "owner")


@pytest.fixture
def reviewer(project):
    return Person(project, "rui", "reviewer")


@pytest.fixture
def viewer(project):
    return Person(project, "vera", "viewer")


@pytest.fixture
def agent(project):
    return Agent(project, "forge")


@pytest.fixture
def other_agent(project):
    return Agent(project, "scout")


@pytest.fixture
def outsider(project):
    """The owner of some other project."""
    return Person(create_project(slug="elsewhere"), "otto", "owner")


@pytest.fixture
def command(db):
    def run(*arguments):
        output = io.StringIO()
        call_command(*map(str, arguments), stdout=output, stderr=output)
        return output.getvalue()

    return run


@pytest.fixture
def shell(server, agent, tmp_path):
    """Runs `memory-site` in an empty folder, as the agent."""
    (folder := tmp_path / "repository").mkdir()
    settings = {"MEMORY_SITE_URL": server.url, "MEMORY_SITE_KEY": agent.key, "MEMORY_SITE_PROJECT": "fleet"}
    environment = server.environment | settings | {"XDG_CONFIG_HOME": str(tmp_path / "config")}

    def run(*arguments, expect=0, cwd=folder, **changes):
        result = subprocess.run(
            [COMMAND, *map(str, arguments)], env=environment | changes, cwd=cwd, capture_output=True, text=True
        )
        assert result.returncode == expect, result.stdout + result.stderr
        return result.stdout + result.stderr

    run.folder, run.environment = folder, environment
    return run


@pytest.fixture(scope="session")
def database_url(django_db_setup):
    name = connection.settings_dict["NAME"]
    if connection.vendor == "sqlite":
        return f"sqlite:///{name}"
    return urlsplit(os.environ["DATABASE_URL"])._replace(path=f"/{name}").geturl()


@pytest.fixture(scope="session")
def running_server(database_url, tmp_path_factory):
    home = tmp_path_factory.mktemp("server") / "home"
    with Server(home, DATABASE_URL=database_url, MEMORY_SITE_SECRET_KEY=settings.SECRET_KEY) as server:
        yield server.start("--workers", "2")


@pytest.fixture
def server(transactional_db, running_server):
    """A real server with two workers, on the test's own database."""
    start = running_server.log.stat().st_size
    yield running_server
    assert "Traceback" not in running_server.log.read_text()[start:]
