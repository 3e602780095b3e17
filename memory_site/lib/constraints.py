"""Rules that the database itself enforces."""

from collections.abc import Iterable

from django.db import models


def one_of(field: str, choices: Iterable[str]) -> models.CheckConstraint:
    condition = models.Q(**{f"{field}__in": [str(choice) for choice in choices]})
    return models.CheckConstraint(condition=condition, name=f"%(class)s_{field}_known")


def within(field: str, low: float, high: float) -> models.CheckConstraint:
    condition = models.Q(**{f"{field}__range": (low, high)})
    return models.CheckConstraint(condition=condition, name=f"%(class)s_{field}_in_range")
