"""Shorthand for the kinds of column that learner records share."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils import timezone

from memory_site.lib import limits


def score(default: float | None = 0.5, high: float = 1, **options: Any) -> models.FloatField:
    validators = [MinValueValidator(0), MaxValueValidator(high)]
    return models.FloatField(
        default=default, null=default is None, blank=default is None, validators=validators, **options
    )


def count(**options: Any) -> "models.PositiveIntegerField[int, int]":
    return models.PositiveIntegerField(default=0, **options)


def name(**options: Any) -> "models.CharField[str, str]":
    return models.CharField(max_length=limits.MAX_NAME_LENGTH, **options)


def choice(values: Sequence[str], **options: Any) -> "models.CharField[str, str]":
    return models.CharField(max_length=30, choices=[(value, value.replace("_", " ")) for value in values], **options)


def texts() -> models.JSONField:
    return models.JSONField(default=list, blank=True)


def moment(**options: Any) -> "models.DateTimeField[datetime, datetime]":
    return models.DateTimeField(default=timezone.now, **options)
