"""Model fields."""

import json

from django.db import models
from django.db.backends.base.base import BaseDatabaseWrapper


class ExactJSONField(models.JSONField):
    """JSON kept as text. PostgreSQL's jsonb would reorder its keys and respell its numbers."""

    def db_type(self, connection: BaseDatabaseWrapper) -> str:
        return "text"

    def get_db_prep_value(self, value: object, connection: BaseDatabaseWrapper, prepared: bool = False) -> str:
        return json.dumps(value)


class CodeField(models.TextField):
    """Text that forms show in a fixed-width font."""


class NameListField(models.JSONField):
    """A list of short texts, such as tags."""
