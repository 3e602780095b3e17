"""Form parts that hand users' text to an action unchanged."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, cast

from django import forms
from django.contrib import messages
from django.db import models
from django.http import HttpRequest
from django.utils.text import capfirst

from memory_site.lib.api.serializers import QuerySerializer, validated
from memory_site.lib.errors import Conflict, Invalid, Refusal
from memory_site.lib.fields import CodeField, NameListField
from memory_site.lib.time_field import DateTimeLocalField
from memory_site.lib.types import Values

CHARS_IN_A_ROW = 40  # on a phone


class WholeTextarea(forms.Textarea):
    """Has rows for all of its text, since saving vouches for every line. Styles fit it closer where they can."""

    def get_context(self, name: str, value: str | None, attrs: Values | None) -> Values:
        rows = sum(len(line) // CHARS_IN_A_ROW + 1 for line in (value or "").splitlines())
        return super().get_context(name, value, (attrs or {}) | {"rows": max(rows, self.attrs["rows"])})


class TextAreaField(forms.CharField):
    """A text area. Browsers rewrite line ends, which must not count as an edit."""

    def __init__(self, *, rows: int = 3, code: bool = False, **options: Any) -> None:
        attrs = {"rows": rows} | ({"class": "mono", "spellcheck": "false"} if code else {})
        options.setdefault("required", False)
        super().__init__(strip=False, widget=WholeTextarea(attrs), **options)

    def to_python(self, value: object) -> str:
        return re.sub(r"\r\n?", "\n", super().to_python(value) or "")

    def has_changed(self, initial: object, data: object) -> bool:
        return self.to_python(initial) != self.to_python(data)


class CommaSeparatedField(forms.CharField):
    """A list, typed with commas between."""

    def prepare_value(self, value: object) -> Any:
        return ", ".join(value) if isinstance(value, list) else value

    def to_python(self, value: object) -> Any:
        return [word.strip() for word in (super().to_python(value) or "").split(",") if word.strip()]

    def has_changed(self, initial: object, data: object) -> bool:
        return self.to_python(self.prepare_value(initial)) != self.to_python(data)


class LogPositionField(forms.IntegerField):
    """The number of the last audit event when a page was made. A page without one counts as having seen none."""

    widget = forms.HiddenInput

    def __init__(self) -> None:
        super().__init__(required=False, min_value=0, max_value=2**53)

    def clean(self, value: object) -> int:
        return super().clean(value) or 0


def form_field_for(field: models.Field, **options: Any) -> forms.Field:
    """Return the form field of a model field. Use it as a `formfield_callback`."""
    common: Values = {"required": not field.blank, "label": capfirst(field.verbose_name), "help_text": field.help_text}
    if isinstance(field, CodeField):
        return TextAreaField(rows=7, code=True, **common)
    if isinstance(field, models.TextField):
        return TextAreaField(**common)
    if isinstance(field, NameListField):
        common["help_text"] = f"{field.help_text} With commas between.".lstrip()
        return CommaSeparatedField(**common)
    if isinstance(field, models.DateTimeField):
        return DateTimeLocalField(label=common["label"], help_text=common["help_text"])
    if isinstance(field, models.DateField):
        options["widget"] = forms.DateInput({"type": "date"}, format="%Y-%m-%d")
    return cast(forms.Field, field.formfield(**options))


def changed_values(form: forms.BaseForm) -> Values:
    return {name: form.cleaned_data[name] for name in form.changed_data if name in form.cleaned_data}


@contextmanager
def refusals_shown_on(form: forms.BaseForm) -> Iterator[None]:
    """Put an action's objection beside the field, keeping what was typed."""
    try:
        yield
    except (Invalid, Conflict) as refusal:
        show_refusal(form, refusal)


def show_refusal(form: forms.BaseForm, refusal: Refusal) -> None:
    name = refusal.field.partition(".")[0]
    if name in form.fields and not form[name].is_hidden:
        form.add_error(name, refusal.message)
    else:
        form.add_error(None, refusal.message if name in form.fields or isinstance(refusal, Conflict) else str(refusal))


def page_query(request: HttpRequest, query_class: type[QuerySerializer]) -> Values:
    """Return a page's filters. An empty field means no filter, and so does a wrong one, which the page then names."""
    given = {name: value for name, value in request.GET.items() if value and name in query_class._declared_fields}
    while True:
        try:
            return validated(query_class, given)
        except Invalid as refusal:
            if given.pop(refusal.field, None) is None:
                raise
            messages.error(request, f"The filter “{refusal.field}” was ignored. {refusal.message}")
