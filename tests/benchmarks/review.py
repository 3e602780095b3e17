"""The review queue, beside Label Studio."""

from pathlib import Path

from tests.benchmarks import label_studio
from tests.benchmarks.measure import Site, batches, median_ms, report, seconds
from tests.benchmarks.peers import environment, installed_megabytes


def chunks(start, stop):
    for number in range(start, stop):
        yield {
            "key": f"chunk-{number}",
            "file_path": f"reports/{number // 20}.Rmd",
            "prompt": f"Give the mean of column {number} in the fleet table, rounded to one decimal.",
            "response": f"Missing values are dropped.\n\n```r\nround(mean(fleet[[{number}]], na.rm = TRUE), 1)\n```",
        }


def take_and_decide(owner):
    chunk = owner.post("chunks/next/")
    owner.post(f"chunks/{chunk['id']}/decisions/", {"decision": "approve", "revision": chunk["revision"]})


def time_queue(owner):
    listing = median_ms(lambda _: owner.get("chunks/", status="pending", limit=50), range(300))
    return median_ms(lambda _: take_and_decide(owner), range(300)), listing


def run(options):
    peer = {} if options.no_peers else label_studio.measure(options, chunks(0, 10_000))
    with Site(options.folder / "home") as site:
        start = seconds(site.start)
        owner, agent = site.project("review")
        for batch in batches(chunks(0, 10_000)):
            agent.post("chunks/", batch)
        decide, listing = time_queue(owner)
        report("Take the next chunk and decide, 10k queued", decide, peer.get("decide"), unit="ms", target="20×")
        report("List 50 chunks, 10k queued", listing, peer.get("list"), unit="ms", target="15×")
        for batch in batches(chunks(10_000, 100_300)):
            agent.post("chunks/", batch)
        large, listing = time_queue(owner)
        report("Take the next chunk and decide, 100k queued", large, unit="ms", target=f"{decide * 1.5:.1f} ms")
        report("List 50 chunks, 100k queued", listing, unit="ms")
    report("First start on an empty home", start, peer.get("start"), unit="s", target="4×")
    if peer:
        installed = environment(options.folder / "installed", str(Path(__file__).parents[2])).parent
        report("Installed size", installed_megabytes(installed), peer["size"], unit="MB", target="2×")
