"""Runs jobs on mem0, in its own environment, on its default store and on pgvector."""

import json
import os
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

from tests.benchmarks.peers import conda_environment, environment
from tests.servers import free_port

STORES = ["qdrant", "pgvector"]
REQUIREMENTS = ["mem0ai==2.2.1", "spacy>=3.8,<3.9", "fastembed", "tokenizers>=1", "psycopg[binary,pool]"]


@contextmanager
def postgres(options):
    programs = conda_environment(options.peers / "pgvector", "postgresql", "pgvector") / "bin"
    user = "nobody" if os.geteuid() == 0 else None  # PostgreSQL refuses to run as root
    port = free_port()
    with tempfile.TemporaryDirectory() as data:
        if user:
            shutil.chown(data, user)

        def run(program, *arguments):
            command = [programs / program, "-D", data, *arguments]
            subprocess.run(command, user=user, cwd=data, check=True, stdout=subprocess.DEVNULL)

        run("initdb", "-U", "postgres", "-A", "trust", "-E", "UTF8")
        settings = f"-p {port} -k {data} -c enable_seqscan=off -c shared_buffers=1GB -c maintenance_work_mem=1GB"
        run("pg_ctl", "start", "-w", "-l", f"{data}/log", "-o", settings)
        try:
            yield f"postgresql://postgres@127.0.0.1:{port}/postgres"
        finally:
            run("pg_ctl", "stop", "-m", "immediate")


def run(options, job, stores=STORES, **arguments):
    """The job's result on each store; nothing when peers are left out."""
    if options.no_peers:
        return []
    python = environment(options.peers / "mem0", *REQUIREMENTS) / "python"
    english = conda_environment(options.peers / "spacy-english", "--no-deps", "spacy-model-en_core_web_sm")
    variables = {"MEM0_TELEMETRY": "False", "OPENAI_API_KEY": "unused", "MEM0_DIR": str(options.folder / "mem0")}
    variables["PYTHONPATH"] = os.pathsep.join([str(Path(__file__).parents[2]), str(english)])
    results = []
    with postgres(options) as url:
        for store in stores:
            request = json.dumps({"job": job, "store": store, "url": url, "arguments": arguments})
            command = [python, "-W", "ignore", "-m", "tests.benchmarks.mem0_jobs"]
            output = subprocess.check_output(command, input=request, text=True, env=os.environ | variables)
            results.append(json.loads(output.splitlines()[-1]))
    return results
