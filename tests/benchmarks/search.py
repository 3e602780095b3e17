"""Search and bulk load, beside mem0."""

import statistics

from tests.benchmarks import mem0, texts
from tests.benchmarks.measure import Site, batches, median_ms, report, seconds

SIZES = [10_000, 100_000]


def load(api, path, items, kind):
    """Items a second, until the last is found."""

    def work():
        for batch in batches(items):
            api.post(path, batch)
        assert api.get("search/", q=next(iter(items[-1].values())), kind=kind)["results"]

    return len(items) / seconds(work)


def run(options):
    notes, queries = texts.notes(SIZES[-1]), texts.queries(1_000)
    peers = mem0.run(options, "speed", texts=notes, queries=queries[:200], sizes=SIZES)
    peer_load = max((peer["load"] for peer in peers), default=None)
    with Site(options.folder / "home") as site:
        site.start()
        [(key, _)] = site.keys("large")
        api, loaded = site.api("large", key), 0
        for size, target in zip(SIZES, ["5×", "4×"], strict=True):
            rate = load(api, "notes/", [{"text": text} for text in notes[loaded:size]], "note")
            report(
                f"Bulk load of notes, up to {size:,}", rate, peer_load, unit="/s", target="5×", higher_is_better=True
            )
            loaded, peer = size, min((peer[str(size)] for peer in peers if str(size) in peer), default=None)
            report(
                f"Search, {size:,} notes",
                median_ms(lambda q: api.get("search/", q=q), queries),
                peer,
                unit="ms",
                target=target,
            )
        report("Context, 100,000 notes", median_ms(lambda q: api.post("context/", {"query": q}), queries), unit="ms")
        report("Search straight after a write, 100,000 notes", after_a_write(api, queries[:100]), unit="ms")
        report("A worker's peak memory, 100,000 notes", site.peak_megabytes(), unit="MB", target="600 MB")
        site.stop()
        site.start()
        report(
            "First search after a restart, 100,000 notes",
            seconds(lambda: site.api("large", key).get("search/", q="file")),
            unit="s",
        )
        messages(site, notes[: SIZES[0]], queries, peer_load)
        small_projects(site, notes, queries)


def after_a_write(api, queries):
    times = []
    for query in queries:
        api.post("notes/", {"text": query})
        times.append(seconds(lambda query=query: api.get("search/", q=query)))
    return statistics.median(times) * 1000


def messages(site, notes, queries, peer_load):
    api = site.project("talk")[0]
    items = [{"content": text, "conversation": str(number // 50), "role": "user"} for number, text in enumerate(notes)]
    rate = load(api, "messages/", items, "message")
    report("Bulk load of messages, up to 10,000", rate, peer_load, unit="/s", target="5×", higher_is_better=True)
    report("Search, 10,000 messages", median_ms(lambda q: api.get("search/", q=q, kind="message"), queries), unit="ms")


def small_projects(site, notes, queries):
    slugs = [f"small-{number}" for number in range(1_000)]
    keys, api = site.keys(*slugs), site.api("", "")

    def call(number, method, path, body=None, **query):
        api.prefix, api.headers["Authorization"] = f"/api/v1/projects/{slugs[number]}/", f"Bearer {keys[number][0]}"
        api.ok(method, path, body, **query)

    for number in range(len(slugs)):
        call(number, "POST", "notes/", [{"text": text} for text in notes[number * 20 :][:20]])
    for name in ["First search", "Later search"]:
        time = median_ms(lambda number: call(number, "GET", "search/", q=queries[number]), range(len(slugs)))
        report(f"{name} in each of 1,000 projects of 20 notes", time, unit="ms")
    report("A worker's peak memory with all of those loaded", site.peak_megabytes(), unit="MB", target="600 MB")
