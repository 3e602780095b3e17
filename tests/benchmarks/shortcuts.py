"""What each departure from plain Django gains: the site beside copies of itself that go without one."""

import statistics
import sys
from contextlib import ExitStack
from pathlib import Path

from tests.benchmarks import texts
from tests.benchmarks.measure import Site, batches, report, seconds
from tests.benchmarks.review import chunks, take_and_decide
from tests.benchmarks.search import SIZES

SHORTCUTS = ["raw_select", "numkong", "cached_serializer"]


class SiteWithout(Site):
    def serve_command(self):
        return [sys.executable, "-m", "granian", "--interface", "wsgi", "tests.benchmarks.without:application"]


def run(options):
    notes, queries, home = texts.notes(SIZES[-1]), texts.queries(500), options.folder / "home"
    with ExitStack() as stack:
        site = stack.enter_context(Site(home)).start()
        [(key, agent_key)] = site.keys("large")
        apis, root = {}, str(Path(__file__).parents[2])
        for name in ["nothing", *SHORTCUTS]:
            copy = stack.enter_context(SiteWithout(home, WITHOUT=name, PYTHONPATH=root))
            apis[name] = copy.start("--blocking-threads", "8").api("large", key)
        for batch in batches(chunks(0, 10_000)):
            site.api("large", agent_key).post("chunks/", batch)
        compare("Take the next chunk and decide", apis, lambda api, _: take_and_decide(api), range(200))
        for start, size in zip([0, *SIZES], SIZES, strict=False):
            for batch in batches(notes[start:size]):
                site.api("large", key).post("notes/", [{"text": text} for text in batch])
            compare(f"Search, {size:,} notes", apis, lambda api, q: api.get("search/", q=q), queries)


def compare(measure, apis, work, inputs):
    times = in_turn(apis, work, inputs)
    for name in SHORTCUTS:
        report(f"{measure}, beside no {name}", times["nothing"], times[name], unit="ms")


def in_turn(apis, work, inputs):
    """Median milliseconds for each site. They take turns in short runs, so that drift falls on all alike."""
    times = {name: [] for name in apis}
    for batch in batches(inputs, 25):
        for name, api in apis.items():
            times[name] += [seconds(lambda api=api, each=each: work(api, each)) for each in batch]
    return {name: statistics.median(each) * 1000 for name, each in times.items()}
