"""kill -9 under mixed writes."""

import http.client
import random
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from tests.benchmarks.measure import Site, database, report
from tests.trials.writer import Writer

KILLS, CLIENTS = 50, 4


def run(options):
    writer, pause = Writer(), random.Random(0).uniform
    with Site(options.folder / "home", **database()) as site, ThreadPoolExecutor(CLIENTS) as pool:
        [keys] = site.start().keys("p")

        def write_until_killed():
            apis = [site.api("p", key) for key in keys]
            with suppress(OSError, http.client.HTTPException):
                while True:
                    writer.round(*apis)

        for _ in range(KILLS):
            site.api("p", keys[0]).get("search/", q="wait for the model")
            clients = [pool.submit(write_until_killed) for _ in range(CLIENTS)]
            time.sleep(pause(0.05, 0.8))
            site.stop(signal.SIGKILL)
            for client in clients:
                client.result()
            site.start()
        report(f"Acknowledged writes, all intact after {KILLS} kills", writer.check(site.api("p", keys[0])))
