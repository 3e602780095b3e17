"""Imports a store in short transactions, each with a receipt for its rows, so it can stop and run again."""

import time
from collections.abc import Callable
from itertools import islice

from memory_site.lib.api.parsers import check_storable
from memory_site.lib.bulk import save_all
from memory_site.lib.digests import sha256
from memory_site.lib.errors import Refusal
from memory_site.lib.redaction import credentials_in
from memory_site.lib.transactions import from_first_write
from memory_site.transfer.importers.rows import Row, Table, Tally
from projects.actor import Actor
from projects.models import ImportedRow

BATCH_SIZE = 200
# SQLite's waiting writers poll for the lock, so it has to stay free for a while between batches.
PAUSE = 0.03


def import_table(actor: Actor, table: Table, tally: Tally, *, dry_run: bool, advance: Callable[[int], None]) -> None:
    rows, salt = iter(table.rows), f"{actor.project.chain_id} {table.name}"
    tally.counts[table.name]["rows"] += table.count
    while batch := list(islice(rows, BATCH_SIZE)):
        keys = [sha256(ascii([salt, row.identity])) for row in batch]
        known = {each.key: each for each in ImportedRow.objects.filter(project=actor.project, key__in=keys)}
        work = []
        for key, row in zip(keys, batch, strict=True):
            receipt = known.get(key) or ImportedRow(project=actor.project, key=key)
            digest = sha256(ascii([salt, row.source]))
            if receipt.digest == digest:
                tally.add(table, row, "unchanged")
            elif _convert(actor, table, row):
                row.target, row.is_changed, receipt.digest = receipt.target, bool(receipt.digest), digest
                work.append((row, receipt))
            else:
                tally.add(table, row, "skipped")
        refused = set() if dry_run or not work else _write(actor, table, work)
        for row, _ in work:
            tally.add(table, row, "skipped" if id(row) in refused else "changed" if row.is_changed else "new")
        advance(len(batch))


def _convert(actor: Actor, table: Table, row: Row) -> bool:
    try:
        row.values = table.convert(row)
        check_storable(row.values)
    except Refusal as refusal:
        row.remarks.append(str(refusal))
        return False
    if actor.project.redact and (kinds := credentials_in(row.values)):
        row.remarks.append(f"redacted {', '.join(kinds)}")
    return True


def _write(actor: Actor, table: Table, work: list[tuple[Row, ImportedRow]]) -> set[int]:
    """Write the rows, and return those that were refused. One bad row must not take its batch with it."""
    before = [(row.target, len(row.remarks)) for row, _ in work]
    try:
        with from_first_write():
            table.write(actor, [row for row, _ in work])
            for row, receipt in work:
                receipt.target, receipt.table = row.target, table.model._meta.label_lower if table.model else ""
            with actor.project.writing():
                save_all([receipt for _, receipt in work])
    except Refusal as refusal:
        for (row, _), (target, remarks) in zip(work, before, strict=True):
            row.target, row.remarks = target, row.remarks[:remarks]
        if len(work) > 1:
            return set().union(*(_write(actor, table, [each]) for each in work))
        work[0][0].remarks.append(str(refusal))
        return {id(work[0][0])}
    time.sleep(PAUSE)
    return set()
