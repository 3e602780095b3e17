"""Large values again and again; then 32 clients for five minutes, with imports running."""

import json
import re
import statistics
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import count

from tests.benchmarks.measure import Site, database, report
from tests.benchmarks.transfer import make_store
from tests.trials.writer import Writer

CLIENTS, PROJECTS_A_MINUTE = 32, 2
# An index grows with its project, which would hide a leak. So the clients move on, and the cap is soon reached.
INDEX_MB = "4"
MAX_GROWTH_MB = 5  # over the last two minutes
MAX_GROWTH_FROM_LARGE_VALUES_MB = 300


def post_large_values(folder):
    """Each request's garbage holds its body, so memory shows whether the collector keeps up."""
    for megabytes, posts, clients in [(1, 260, 1), (1, 260, 10), (20, 20, 1)]:
        with Site(folder / f"large-{megabytes}-{clients}", **database()) as site, ThreadPoolExecutor(clients) as pool:
            key, body = site.start().keys("large")[0][1], json.dumps({"key": "k", "value": "x " * 500_000 * megabytes})

            def post(times, site=site, key=key, body=body):
                api = site.api("large", key)
                for _ in range(times):
                    api.post("state/", body)

            post(1)
            before = site.peak_megabytes()
            list(pool.map(post, [posts // clients] * clients))
            growth = site.peak_megabytes() - before
            report(
                f"Growth of a worker's peak: {posts:,} posts of {megabytes} MB, {clients} at once", growth, unit="MB"
            )
            assert growth < MAX_GROWTH_FROM_LARGE_VALUES_MB


def run(options):
    post_large_values(options.folder)
    writers = {f"p{number}": Writer() for number in range(PROJECTS_A_MINUTE * options.minutes)}
    make_store(store := options.folder / "store.sqlite", 10_000)
    site = Site(options.folder / "home", MEMORY_SITE_INDEX_MB=INDEX_MB, **database())
    with site, ThreadPoolExecutor(CLIENTS + 1) as pool:
        keys = dict(zip(writers, site.start("--workers", "2").keys(*writers), strict=True))
        start = time.monotonic()

        def progress():
            return (time.monotonic() - start) / (options.minutes * 60)

        def write():
            for turn, (slug, writer) in enumerate(writers.items(), 1):
                apis = [site.api(slug, key) for key in keys[slug]]
                while progress() < turn / len(writers):
                    writer.round(*apis)

        def import_stores():
            for number in count():
                site.run("create_project", f"imported{number}")
                site.run("import_store", store, "--project", f"imported{number}")
                if progress() > 1:
                    return

        clients, sizes = [pool.submit(write) for _ in range(CLIENTS)] + [pool.submit(import_stores)], []
        for minute in range(1, options.minutes + 1):
            time.sleep(60)
            sizes.append(site.peak_megabytes("VmRSS"))
            report(f"Largest worker after minute {minute}", sizes[-1], unit="MB")
        for client in clients:
            client.result()
        log = site.log.read_text()
        assert " ERROR " not in log
        times = [float(each) for each in re.findall(r"([\d.]+) ms$", log, re.MULTILINE)]
        report("Requests", len(times))
        report("Median time in the worker", statistics.median(times), unit="ms")
        report("99th percentile", statistics.quantiles(times, n=100)[-1], unit="ms")
        intact = sum(writer.check(site.api(slug, keys[slug][0])) for slug, writer in writers.items())
        report("Acknowledged writes, with no error, all intact", intact)
        assert sizes[-1] - min(sizes[-3:]) < MAX_GROWTH_MB
