"""A million memories in 100 projects on PostgreSQL. One project is loaded by the API, and SQL copies its rows."""

import psycopg

from tests.benchmarks import texts
from tests.benchmarks.measure import Site, batches, database, median_ms, report, seconds

PROJECTS, EACH = 100, 10_000
# Each copy gets its own ids. The audit log is not copied.
OWN_ID = "md5({0}::text || n)::uuid"
COPIES = {
    "projects_memory": {"id": "id + n * 1000000", "project_id": "1 + n", "uid": OWN_ID.format("uid")},
    "reviews_chunk": {"id": "id + n * 1000000", "project_id": "1 + n", "uid": OWN_ID.format("uid")}
    | {"memory_id": "memory_id + n * 1000000"},
}


def run(options):
    settings, queries = database(), texts.queries(100)
    with Site(options.folder / "home", **settings) as site:
        keys = site.start().keys(*(f"p{number}" for number in range(PROJECTS)))
        owners = [site.api(f"p{number}", key) for number, (key, _) in enumerate(keys)]
        for batch in batches({"text": text} for text in texts.notes(EACH)):
            owners[0].post("notes/", batch)

        def measure(when):
            report(f"Search, {when}", median_ms(lambda q: owners[0].get("search/", q=q), queries), unit="ms")
            report(
                f"Write, {when}", median_ms(lambda q: owners[0].post("notes/", {"text": q + when}), queries), unit="ms"
            )
            report(f"List, {when}", median_ms(lambda _: owners[0].get("notes/"), queries), unit="ms")

        measure("10,000 memories")
        with psycopg.connect(settings["DATABASE_URL"], autocommit=True) as connection:
            for table, changed in COPIES.items():
                names = [column.name for column in connection.execute(f"SELECT * FROM {table} LIMIT 0").description]
                values = ", ".join(changed.get(name, f'"{name}"') for name in names)
                connection.execute(
                    f"INSERT INTO {table} SELECT {values} FROM generate_series(1, {PROJECTS - 1}) n, {table}"
                )
            connection.execute("UPDATE projects_project SET version = 1000; ANALYZE")
        measure("a million memories")
        first = [seconds(lambda owner=owner: owner.get("search/", q=queries[0])) for owner in owners[1:41]]
        report("First search of a project, the slowest of 40", max(first) * 1000, unit="ms")
        report("Peak memory", site.peak_megabytes(), unit="MB")
        report("Database", owners[0].get("stats/")["database_bytes"] / 1e6, unit="MB")
