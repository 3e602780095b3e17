"""The site as a new user meets it."""

import re
import stat
import subprocess
import sys
import zipfile
from pathlib import Path
from urllib.request import urlopen

from drf_spectacular.validation import validate_schema

from memory_site.server import first_account, sample
from tests.servers import Server

CHECKOUT = Path(__file__).parents[2]


def test_the_set_up_link_works_once_and_opens_the_sample_queue(project, client):
    sample.create_sample_project()
    form = {"username": "ana", "password1": "a long enough phrase", "password2": "a long enough phrase"}
    assert client.post("/setup/guess/", form).status_code == 404
    response = client.post(first_account.link(""), form, follow=True)
    assert response.redirect_chain == [("/p/sample/queue/", 302)]
    assert "busiest-stations" in response.text
    assert client.post(first_account.link(""), form | {"username": "eve"}).status_code == 404


def test_a_wheel_serves_from_an_empty_home_outside_the_checkout(tmp_path):
    subprocess.run([sys.executable, "-m", "build", "--wheel", "--no-isolation", "-o", tmp_path, CHECKOUT], check=True)
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(tmp_path / "installed")
    with Server(tmp_path / "home", PYTHONPATH=str(tmp_path / "installed")) as server:
        assert "migrate" in server.run("create_project", "x", check=False).stderr
        server.start("--demo")
        assets = server.run("shell", "-v0", "-c", "from django.conf import settings as s; print(s.ASSETS, s.DEBUG)")
        assert assets.stdout.strip() == f"{tmp_path}/installed/memory_site False"
        page = urlopen(re.search(r"http\S+/setup/\S+", server.log.read_text())[0]).read().decode()
        for asset in [*re.findall(r'"(/static/[^"]+)"', page), "/static/admin/css/base.css"]:
            assert urlopen(server.url + asset).status == 200
        assert "events verify" in server.run("verify_audit").stdout
        assert "Cannot listen" in server.run("serve", "--port", server.port, check=False).stderr
    for name in ["secret_key", "memory.sqlite3"]:
        assert stat.S_IMODE((server.home / name).stat().st_mode) == 0o600


def test_the_schema_is_valid_and_its_page_loads_nothing_remote(client, command):
    command("spectacular", "--fail-on-warn")
    schema = client.get("/api/v1/schema/").json()
    validate_schema(schema)
    assert "/api/v1/projects/{slug}/chunks/{id}/decisions/" in schema["paths"]
    assert "://" not in client.get("/api/v1/docs/").text


def test_the_production_server_refuses_debug_mode(tmp_path):
    result = Server(tmp_path / "home", MEMORY_SITE_DEBUG="true").run("serve", "--port", "0", check=False, timeout=120)
    assert result.returncode == 1 and "MEMORY_SITE_DEBUG" in result.stderr
