"""32 clients for five minutes, with imports running."""

import time
from concurrent.futures import ThreadPoolExecutor
from itertools import count

from tests.benchmarks.measure import Site, database, report
from tests.benchmarks.transfer import make_store
from tests.benchmarks.writer import Writer

CLIENTS, MINUTES = 32, 5


def run(options):
    writer = Writer()
    make_store(store := options.folder / "store.sqlite", 10_000)
    with Site(options.folder / "home", **database()) as site, ThreadPoolExecutor(CLIENTS + 1) as pool:
        [keys] = site.start("--workers", "2").keys("p")
        deadline = time.monotonic() + MINUTES * 60

        def write():
            apis = [site.api("p", key) for key in keys]
            while time.monotonic() < deadline:
                writer.round(*apis)

        def import_stores():
            for number in count():
                site.run("create_project", f"imported{number}")
                site.run("import_store", store, "--project", f"imported{number}")
                if time.monotonic() > deadline:
                    return

        clients = [pool.submit(write) for _ in range(CLIENTS)] + [pool.submit(import_stores)]
        for minute in range(1, MINUTES + 1):
            time.sleep(60)
            report(f"Largest worker after minute {minute}", site.peak_megabytes("VmRSS"), unit="MB")
        for client in clients:
            client.result()
        assert " ERROR " not in site.log.read_text()
        report("Acknowledged writes, with no error, all intact", writer.check(site, site.api("p", keys[0])))
