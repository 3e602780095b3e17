"""A million memories in 100 projects on PostgreSQL. One project is loaded by the API, and SQL copies all of it."""

import psycopg

from tests.benchmarks import texts
from tests.benchmarks.measure import Site, batches, database, median_ms, report, seconds

PROJECTS, EACH = 100, 10_000
NUMBER, UUID = "{0} + n * 1000000", "md5({0}::text || n)::uuid"
IN_PROJECT = {"id": NUMBER, "project_id": NUMBER}
# How each copy gets its own ids.
COPIES = {
    "projects_project": {"id": NUMBER, "slug": "'p' || n"},
    "projects_memory": IN_PROJECT,
    "reviews_chunk": IN_PROJECT | {"memory_id": NUMBER, "latest_id": UUID, "submitted_id": UUID, "approved_id": UUID},
    "reviews_revision": {"id": UUID, "chunk_id": NUMBER},
    "reviews_decision": {"id": NUMBER, "chunk_id": NUMBER, "revision_id": UUID},
    "reviews_event": IN_PROJECT,
}


def copy_the_project(url):
    with psycopg.connect(url, autocommit=True) as connection:
        for table, changed in COPIES.items():
            names = [column.name for column in connection.execute(f"SELECT * FROM {table} LIMIT 0").description]
            values = ", ".join(changed.get(name, '"{0}"').format(name) for name in names)
            connection.execute(
                f"INSERT INTO {table} SELECT {values} FROM generate_series(1, {PROJECTS - 1}) n, {table}"
            )
        connection.execute("VACUUM ANALYZE")


def time_project(owner, when):
    queries = texts.queries(100)
    calls = {
        "Search": lambda q: owner.get("search/", q=q),
        "Write": lambda q: owner.post("notes/", {"text": q + when}),
        "List": lambda _: owner.get("notes/"),
        "Statistics": lambda _: owner.get("stats/"),
    }
    for name, call in calls.items():
        report(f"{name}, {when}", median_ms(call, queries), unit="ms")


def run(options):
    settings = database()
    with Site(options.folder / "home", **settings) as site:
        owner = site.start().project("p0")[0]
        for batch in batches({"text": text} for text in texts.notes(EACH)):
            owner.post("notes/", batch)
        time_project(owner, "10,000 memories")
        copy_the_project(settings["DATABASE_URL"])
        time_project(owner, "a million memories")
        slugs = [f"p{number}" for number in range(1, PROJECTS)]
        others = [site.api(slug, key) for slug, (key, _) in zip(slugs, site.keys(*slugs), strict=True)]
        first = [seconds(lambda other=other: other.get("search/", q="Open a file.")) for other in others]
        report("First search of each other project, the slowest", max(first) * 1000, unit="ms")
        report("Peak memory", site.peak_megabytes(), unit="MB")
        report("Database", owner.get("stats/")["database_bytes"] / 1e6, unit="MB")
        report("Verifying a copy's log", seconds(lambda: site.run("verify_audit", slugs[-1])), unit="s")
