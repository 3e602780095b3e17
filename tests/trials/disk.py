"""A full disk. It fills the file system of TMPDIR, so that must be a small one made for the purpose."""

import os
import shutil
import subprocess
from contextlib import suppress

from tests.benchmarks.measure import Site, database, report
from tests.trials.writer import Writer

LARGEST = 2**30


def run(options):
    if shutil.disk_usage(options.folder).total > LARGEST:
        raise SystemExit("Set TMPDIR to a file system of at most 1 GiB, as docs/reliability.md shows.")
    writer, ballast, refusals = Writer(), options.folder / "ballast", []
    with Site(options.folder / "home", **database()) as site:
        [keys] = site.start().keys("p")
        owner, agent = (site.api("p", key) for key in keys)
        agent.headers["Connection"] = owner.headers["Connection"] = "close"
        for _ in range(20):
            writer.round(owner, agent)
        with suppress(OSError), ballast.open("wb", buffering=0) as file:
            while True:
                file.write(bytes(2**20))
        while len(refusals) < 20:
            try:
                writer.round(owner, agent)
            except AssertionError as error:
                refusals.append(error.args[0][0])
        assert set(refusals) == {503}, refusals
        assert agent.get("search/", q="case")["results"]
        report("Full disk: writes get 503, and search finds results", "yes")
        ballast.unlink()
        if site.api("p", keys[0]).request("GET", "stats/")[0] == 503:  # PostgreSQL stops if its log cannot grow
            subprocess.run(os.environ["RESTART_DATABASE"].split(), cwd="/", check=True, capture_output=True)
            report("The database had stopped, and was started again", "yes")
        writer.round(owner, agent)
        report("Writes resume; acknowledged writes, all intact", writer.check(owner))
