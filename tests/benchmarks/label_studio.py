"""Label Studio on its default SQLite store, set up as a review queue."""

import os
import signal
import subprocess
import time
from contextlib import contextmanager, suppress

from tests.benchmarks.measure import batches, median_ms
from tests.benchmarks.peers import environment, installed_megabytes
from tests.servers import Http, free_port

TOKEN = "0123456789abcdef"
CONFIG = """<View><Text name="prompt" value="$prompt"/><Text name="response" value="$response"/>
<Choices name="decision" toName="response"><Choice value="approve"/><Choice value="reject"/></Choices></View>"""
APPROVAL = [{"from_name": "decision", "to_name": "response", "type": "choices", "value": {"choices": ["approve"]}}]
QUIET = {"COLLECT_ANALYTICS": "false", "LATEST_VERSION_CHECK": "false", "SENTRY_DSN": "", "FRONTEND_SENTRY_DSN": ""}


@contextmanager
def running(programs, home):
    port = free_port()
    command = [programs / "label-studio", "start", "-b", "--internal-host", "127.0.0.1", "-p", str(port)]
    command += ["--data-dir", home, "--username", "bench@example.com", "--password", "benchmark-only"]
    command += ["--user-token", TOKEN, "--enable-legacy-api-token"]
    silent = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    process = subprocess.Popen(command, env=os.environ | QUIET, start_new_session=True, **silent)
    try:
        for _ in range(3000):
            with suppress(OSError):
                Http(port).get("/health")
                break
            time.sleep(0.1)
        yield Http(port, "/api/", f"Token {TOKEN}")
    finally:
        os.killpg(process.pid, signal.SIGKILL)


def measure(options, chunks):
    programs = environment(options.peers / "label-studio", "label-studio==1.23.2")
    started = time.perf_counter()
    with running(programs, options.folder / "label-studio") as api:
        start = time.perf_counter() - started
        project = api.post("projects/", {"title": "Review", "label_config": CONFIG})["id"]
        for batch in batches(chunks):
            api.post(f"projects/{project}/import", batch)

        def decide(_):
            api.post(f"tasks/{api.get(f'projects/{project}/next')['id']}/annotations/", {"result": APPROVAL})

        return {
            "start": start,
            "size": installed_megabytes(programs.parent),
            "decide": median_ms(decide, range(60)),
            "list": median_ms(lambda _: api.get("tasks", project=project, page_size=50), range(60)),
        }
