"""How imported notes, snippets, fixes and history are written, whatever store they come from."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from datetime import datetime

from memory_site.lib.api.serializers import InputSerializer, validated
from memory_site.lib.errors import Conflict
from memory_site.lib.types import Values
from memory_site.transfer.importers.rows import Row, Table
from projects.actions.memory import add_memories, change_memory
from projects.actor import AGENT, Actor
from projects.inputs import MEMORY_INPUTS
from projects.models import Memory


def memory_table(name: str, kind: str, count: int, rows: Iterable[Row], read: Callable[[Row], Values]) -> Table:
    def convert(row: Row) -> Values:
        fields = read(row)
        return {"created_at": fields.pop("created_at", None)} | validated(MEMORY_INPUTS[kind], fields)

    def write(actor: Actor, batch: list[Row]) -> None:
        new = [row for row in batch if not row.is_changed]
        for row, outcome in zip(
            new, add_memories(actor=actor, kind=kind, items=[row.values for row in new]), strict=True
        ):
            row.target = outcome.memory.pk
            if not outcome.created:
                row.remarks.append(f"it is the same as {outcome.memory}, which is {outcome.memory.state}")
        for row in (row for row in batch if row.is_changed):
            memory = Memory.objects.filter(project=actor.project, pk=row.target or 0).first()
            if memory is None:
                raise Conflict("it was erased here")
            changes = {name: value for name, value in row.values.items() if name != "created_at"}
            change_memory(actor=replace(actor, role=AGENT), memory=memory, changes=changes)  # always pending

    return Table(name, count, rows, convert, write, Memory)


def appending(action: Callable[..., object]) -> Callable[[Actor, list[Row]], None]:
    """Return a writer that only adds. History is never rewritten, so a changed row goes beside the earlier one."""

    def write(actor: Actor, batch: list[Row]) -> None:
        action(actor=actor, items=[row.values for row in batch])

    return write


def checked(serializer: type[InputSerializer], fields: Values, **times: datetime | None) -> Values:
    return validated(serializer, fields) | {name: moment for name, moment in times.items() if moment}
