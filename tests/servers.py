"""A real `memory-site serve` process, for tests and benchmarks."""

import http.client
import json
import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlencode

COMMAND = str(Path(sys.executable).with_name("memory-site"))


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class Http:
    """JSON over one kept-alive connection, with next to no client overhead."""

    def __init__(self, port, prefix="", authorization=""):
        self.connection = http.client.HTTPConnection("127.0.0.1", port, timeout=600)
        self.prefix, self.used = prefix, time.monotonic()
        self.headers = {"Authorization": authorization, "Content-Type": "application/json"}

    def request(self, method, path, body=None, **query):
        if time.monotonic() - self.used > 10:
            self.connection.close()  # the server drops idle connections
        address = self.prefix + path + ("?" + urlencode(query) if query else "")
        self.connection.request(
            method, address, body if isinstance(body, str | None) else json.dumps(body), self.headers
        )
        response = self.connection.getresponse()
        raw, self.used = response.read(), time.monotonic()
        return response.status, json.loads(raw) if "json" in response.getheader("Content-Type", "") else raw

    def ok(self, method, path, body=None, **query):
        status, answer = self.request(method, path, body, **query)
        assert status < 300, (status, answer)
        return answer

    def get(self, path, **query):
        return self.ok("GET", path, **query)

    def post(self, path, body=None):
        return self.ok("POST", path, body)


class Server:
    def __init__(self, home, *, command=COMMAND, **environment):
        self.home, self.command, self.port = Path(home), command, free_port()
        self.home.mkdir(parents=True, exist_ok=True)
        self.url = f"http://127.0.0.1:{self.port}"
        self.log = self.home.with_suffix(".log")
        self.environment = os.environ | {"MEMORY_SITE_HOME": str(home), "DATABASE_URL": ""} | environment
        self.process = None

    def run(self, *arguments, check=True, **options):
        result = subprocess.run(
            [self.command, *map(str, arguments)], env=self.environment, capture_output=True, text=True, **options
        )
        assert not check or result.returncode == 0, result.stderr
        return result

    def serve_command(self):
        return [self.command, "serve"]

    def start(self, *arguments):
        with self.log.open("a") as log:
            self.process = subprocess.Popen(
                [*self.serve_command(), "--port", str(self.port), *arguments],
                env=self.environment,
                cwd=self.home,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        deadline = time.monotonic() + 120
        while time.monotonic() < deadline and self.process.poll() is None:
            with suppress(OSError):
                Http(self.port).get("/healthz")
                return self
            time.sleep(0.02)
        self.stop(signal.SIGKILL)
        raise RuntimeError(f"The server did not start:\n{self.log.read_text()}")

    def stop(self, how=signal.SIGTERM):
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, how)
        self.process.wait(60)

    def api(self, slug, key):
        return Http(self.port, f"/api/v1/projects/{slug}/", f"Bearer {key}")

    def __enter__(self):
        return self

    def __exit__(self, *error):
        if self.process:
            self.stop()
