from collections.abc import Container, Iterable

from django.db.models import Model

BATCH_SIZE = 250


def save_all(rows: Iterable[Model], unchanged: Container[str] = ()) -> None:
    """Save rows of one model, new or stored, in a few statements. A row that is given twice is saved once.

    Fields named as `unchanged` are left out of updates, which spares the database their indexes.
    """
    unique = list({id(row): row for row in rows}.values())
    if not unique:
        return
    options = unique[0]._meta.concrete_model._meta  # type: ignore[union-attr]
    manager = options.base_manager
    new, stored = [row for row in unique if row._state.adding], {row.pk: row for row in unique if not row._state.adding}
    # Unlike bulk_update, an upsert does not grow with the square of the rows.
    names = [field.name for field in options.concrete_fields if not (field.primary_key or field.name in unchanged)]
    manager.bulk_create(stored.values(), BATCH_SIZE, update_conflicts=True, update_fields=names, unique_fields=["pk"])
    manager.bulk_create(new, BATCH_SIZE)
