from collections.abc import Sequence

from django.utils import timezone

from memory_site.lib.bulk import save_all
from memory_site.lib.types import Values
from projects.actor import Actor
from projects.models import ClientState


def store_state(*, actor: Actor, items: Sequence[Values]) -> list[tuple[ClientState, bool]]:
    actor.must_write()
    project, results = actor.project, []
    with project.writing():
        stored = project.state.filter(holder=actor.identity, key__in={item["key"] for item in items})
        rows = {row.key: row for row in stored}
        for item in map(project.scrub, items):
            created = item["key"] not in rows
            row = rows.setdefault(item["key"], ClientState(project=project, holder=actor.identity, key=item["key"]))
            row.value, row.updated_at = item["value"], timezone.now()
            results.append((row, created))
        save_all(list(rows.values()))
    return results


def forget_state(*, actor: Actor, pk: int) -> None:
    actor.must_write()
    with actor.project.writing():
        actor.project.state.filter(holder=actor.identity, pk=pk).delete()
