import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest


@pytest.fixture
def stores(tmp_path):
    return Path(shutil.copytree(Path(__file__).parents[1] / "data/stores", tmp_path / "stores"))


@pytest.fixture
def load(project, command):
    return lambda path, *options: command("import_store", path, "--project", "fleet", *options)


def edit(path, script):
    with closing(sqlite3.connect(path)) as database:
        database.executescript(script)
