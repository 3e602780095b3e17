"""Refuses text that is longer than its column, which SQLite would store and PostgreSQL would fail on.

Checks on input are not enough: redaction and Unicode normalisation lengthen text after them.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar

from django.db.backends.base.operations import BaseDatabaseOperations
from django.db.models import CharField, Field
from django.db.models.sql import compiler

from memory_site.lib.errors import Invalid

_is_checking = ContextVar("is_checking", default=True)


@contextmanager
def lengths_unchecked() -> Iterator[None]:
    """Leave lengths to the database, for rows that were stored before. Release 0.1.0 had no such check."""
    token = _is_checking.set(False)
    try:
        yield
    finally:
        _is_checking.reset(token)


def _must_fit(field: Field, value: object, *, is_new: bool) -> None:
    if not (isinstance(value, str) and len(value) > (field.max_length or len(value)) and _is_checking.get()):
        return
    # A row that already holds such a text must stay open to decisions.
    if is_new or not field.model._base_manager.filter(**{field.name: value}).exists():
        raise Invalid(
            f"It would be stored as {len(value):,} characters, over the limit of {field.max_length:,}."
            " Redacting a credential or normalising a name can lengthen it.",
            field=field.name,
        )


class CheckedInsert(compiler.SQLInsertCompiler):
    def as_sql(self) -> Sequence[tuple[str, Sequence[object]]]:  # type: ignore[override]
        for field in self.query.fields:
            if isinstance(field, CharField):
                for row in self.query.objs:
                    _must_fit(field, getattr(row, field.attname), is_new=row._state.adding)
        return super().as_sql()


class CheckedUpdate(compiler.SQLUpdateCompiler):
    def as_sql(self) -> tuple[str, Sequence[object]]:  # type: ignore[override]
        for field, _, value in self.query.values:
            if isinstance(field, CharField):
                _must_fit(field, value, is_new=False)
        return super().as_sql()


class CheckedOperations(BaseDatabaseOperations):
    checked_compilers = {"SQLInsertCompiler": CheckedInsert, "SQLUpdateCompiler": CheckedUpdate}

    def compiler(self, compiler_name: str) -> type[compiler.SQLCompiler]:
        return self.checked_compilers.get(compiler_name) or super().compiler(compiler_name)
