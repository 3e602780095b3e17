"""Refuses text that is longer than its column, which SQLite would store and PostgreSQL would fail on.

Checks on input are not enough: redaction and Unicode normalisation lengthen text after them.
"""

from collections.abc import Sequence
from functools import cache

from django.db.backends.base.operations import BaseDatabaseOperations
from django.db.models import CharField, Field, Model
from django.db.models.sql import compiler

from memory_site.lib.errors import Invalid


class TooLong(Invalid):
    pass


def _must_fit(field: Field, value: object, *, is_new: bool) -> None:
    if not (isinstance(value, str) and isinstance(field, CharField) and len(value) > (field.max_length or len(value))):
        return
    # A row in which release 0.1.0 stored such a text must stay open to decisions.
    if is_new or not field.model._base_manager.filter(**{field.name: value}).exists():
        raise TooLong(
            f"It would be stored as {len(value):,} characters, over the limit of {field.max_length:,}."
            " Redacting a credential or normalising a name can lengthen it.",
            field=field.name,
        )


class CheckedInsert(compiler.SQLInsertCompiler):
    def pre_save_val(self, field: Field, obj: Model) -> object:
        value = super().pre_save_val(field, obj)
        _must_fit(field, value, is_new=obj._state.adding)
        return value


class CheckedUpdate(compiler.SQLUpdateCompiler):
    def as_sql(self) -> tuple[str, Sequence[object]]:  # type: ignore[override]
        for field, _, value in self.query.values:
            _must_fit(field, value, is_new=False)
        return super().as_sql()


class CheckedOperations(BaseDatabaseOperations):
    """Adds the check to whichever compilers a backend has."""

    def compiler(self, compiler_name: str) -> type[compiler.SQLCompiler]:
        base: type = super().compiler(compiler_name)
        return _with_check(base)


@cache
def _with_check(base: type[compiler.SQLCompiler]) -> type[compiler.SQLCompiler]:
    for kind, check in [(compiler.SQLInsertCompiler, CheckedInsert), (compiler.SQLUpdateCompiler, CheckedUpdate)]:
        if issubclass(base, kind):
            return type(base.__name__, (check, base), {})
    return base
