"""Forms that change a stored row, and may have been open while someone else changed it."""

from typing import Any

from django import forms
from django.template.loader import render_to_string

from memory_site.lib.errors import Conflict
from memory_site.lib.forms import TextAreaField
from memory_site.lib.merge import merge
from memory_site.lib.render.diff import Block, diff
from memory_site.lib.types import Values


class EditForm(forms.BaseForm):
    """Carries the values that it showed, and applies only what was typed over them.

    Give it the row's present values as `initial`. Once bound, its data is those values with the person's changes on
    top, so `changed_data` never reverts anyone. Where both changed the same thing, the form is invalid once and shows
    the clash.
    """

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.moved: dict[str, list[Block]] = {}  # by label, what others changed since the form was shown
        self.clashes: dict[str, list[Block]] = {}
        edited = [self[name] for name, field in self.fields.items() if self.is_edited(name, field)]
        if self.is_bound:
            self.data = self.data.copy()  # type: ignore[attr-defined]
        for field in edited:
            field.field.show_hidden_initial = True
            if self.is_bound:
                self._rebase(field)

    def is_edited(self, name: str, field: forms.Field) -> bool:
        return not (field.widget.is_hidden or isinstance(field.widget, forms.MultiWidget))

    def clean(self) -> Values | None:
        for name, blocks in self.clashes.items():
            self.add_error(name, render_to_string("clash.html", {"blocks": blocks}))
        return super().clean()

    def _rebase(self, bound: forms.BoundField) -> None:
        field, data = bound.field, self.data
        value = field.prepare_value(bound.initial)
        present = "" if value is None else str(value)
        shown, typed = data.get(bound.html_initial_name, present), bound.data
        data[bound.html_initial_name] = present  # type: ignore[index]
        if field.widget.value_omitted_from_data(data, self.files, bound.html_name):
            typed = data[bound.html_name] = shown  # type: ignore[index]
        if not _differs(field, present, shown):
            return
        self.moved[str(bound.label)] = diff(_text(shown), _text(present))
        if not _differs(field, shown, typed):
            data[bound.html_name] = present  # type: ignore[index]
        elif _differs(field, present, typed):
            merged, clashed = (
                merge(*map(_text, [shown, typed, present])) if isinstance(field, TextAreaField) else (typed, True)
            )
            data[bound.html_name] = merged  # type: ignore[index]
            if clashed:
                self.clashes[bound.name] = diff(_text(present), _text(merged))


def must_not_overwrite(present: str, shown: str | None, typed: str) -> None:
    """Refuse a one-box form if someone else has set another value since it was shown."""
    if shown is not None and present not in (shown, typed):
        change = f"changed it to “{present}”" if present else "cleared it"
        raise Conflict(f"Someone else {change} since you opened the page.")


def _differs(field: forms.Field, before: str, after: object) -> bool:
    try:
        return field.has_changed(field.to_python(before), after)
    except forms.ValidationError:  # such as a choice that has gone since
        return before != after


def _text(value: object) -> str:
    return TextAreaField().to_python(value)
