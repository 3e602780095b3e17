import os
import uuid
from contextlib import contextmanager
from urllib.parse import urlsplit

import psycopg


@contextmanager
def scratch_database():
    """The address of a new PostgreSQL database. In a run on SQLite it is empty, which gives a home its own file."""
    if not (url := os.environ.get("DATABASE_URL")):
        yield ""
        return
    with psycopg.connect(url, autocommit=True) as server:
        server.execute(f"CREATE DATABASE {(name := 'scratch' + uuid.uuid4().hex)}")
        try:
            yield urlsplit(url)._replace(path=f"/{name}").geturl()
        finally:
            server.execute(f"DROP DATABASE {name} WITH (FORCE)")
