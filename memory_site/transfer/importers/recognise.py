"""Works out what a path holds. Every source is opened and checked before anything is written."""

from datetime import tzinfo
from pathlib import Path

from memory_site.lib.errors import Invalid
from memory_site.transfer.importers import aisdk, forge, instructions, learners
from memory_site.transfer.importers.rows import Store
from memory_site.transfer.importers.sqlite import Database

_DATABASES = (".sqlite", ".sqlite3", ".db")


def stores_in(path: Path, zone: tzinfo | None) -> list[Store]:
    if not path.is_dir():
        if store := _file(path, zone):
            return [store]
        raise Invalid(f"{path} has an unknown schema or format. See docs/import-export.md for what can be imported.")
    found: list[Store | None] = []
    for folder in (each for each in (path, path / ".aisdk", path / ".forge", path / "data") if each.is_dir()):
        if (
            folder.resolve().name == ".forge"
            or (folder / "FORGE_MEMORY.md").exists()
            or (folder / "chat_history.json").exists()
        ):
            found.append(forge.read_forge(folder, zone))
        files = (
            each for each in sorted(folder.iterdir()) if each.suffix in _DATABASES or each.name == "cli_state.json"
        )
        found += [_file(each, zone) for each in files if each.is_file()]
    # One instruction file may be a link to another.
    named = dict.fromkeys((path / name).resolve() for name in instructions.NAMES if (path / name).is_file())
    if stores := [store for store in [*found, *map(instructions.read_instructions, named)] if store and store.tables]:
        return stores
    raise Invalid(f"{path} holds no store or instruction file that can be imported.")


def _file(path: Path, zone: tzinfo | None) -> Store | None:
    with path.open("rb") as file:
        is_database = file.read(16) == b"SQLite format 3\0"
    if is_database:
        database = Database(path)
        if aisdk.is_aisdk(database):
            return aisdk.read_aisdk(database, zone)
        return learners.read_learners(database) if learners.is_learner_store(database) else None
    if path.name in forge.FILES:
        return forge.read_forge(path.parent, zone, only=path.name)
    if path.name == "cli_state.json":
        return forge.read_cli_state(path)
    if path.suffix.lower() in (".md", ".markdown", ".mdc", ".txt") or path.name == ".cursorrules":
        return instructions.read_instructions(path)
    if path.parent.name == ".aisdk":
        raise Invalid(f"{path} is damaged: it is not a SQLite database.")
    return None
