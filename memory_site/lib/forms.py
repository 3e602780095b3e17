"""Form parts that hand users' text to an action unchanged."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import UTC, date, datetime, tzinfo
from typing import Any

from django import forms
from django.contrib import messages
from django.forms.renderers import BaseRenderer
from django.http import HttpRequest
from django.utils import timezone
from django.utils.functional import lazy
from django.utils.html import format_html_join
from django.utils.safestring import SafeString
from django.utils.text import format_lazy

from memory_site.lib.api.serializers import QuerySerializer, validated
from memory_site.lib.errors import Conflict, Invalid, Refusal
from memory_site.lib.timezones import find_zone, to_local


class TextAreaField(forms.CharField):
    """A text area. Browsers rewrite line ends, which must not count as an edit."""

    def __init__(self, *, rows: int = 3, code: bool = False, **options: Any) -> None:
        attrs = {"rows": rows} | ({"class": "mono", "spellcheck": "false"} if code else {})
        options.setdefault("required", False)
        super().__init__(strip=False, widget=forms.Textarea(attrs), **options)

    def to_python(self, value: Any) -> str:
        return re.sub(r"\r\n?", "\n", super().to_python(value) or "")

    def has_changed(self, initial: Any, data: Any) -> bool:
        return self.to_python(initial) != self.to_python(data)


class CommaSeparatedField(forms.CharField):
    """A list, typed with commas between."""

    def prepare_value(self, value: Any) -> Any:
        return ", ".join(value) if isinstance(value, list) else value

    def to_python(self, value: Any) -> Any:
        return [word.strip() for word in (super().to_python(value) or "").split(",") if word.strip()]

    def has_changed(self, initial: Any, data: Any) -> bool:
        return self.to_python(self.prepare_value(initial)) != self.to_python(data)


class DateTimeLocalInput(forms.DateTimeInput):
    """Shows a time in the reader's zone, and reads it back in that zone even if theirs has changed since."""

    input_type = "datetime-local"

    def __init__(self) -> None:
        super().__init__({"step": 1})

    def render(
        self, name: str, value: str | None, attrs: dict[str, str] | None = None, renderer: BaseRenderer | None = None
    ) -> SafeString:
        hidden = {f"{name}_zone": timezone.get_current_timezone_name()}
        if (moment := _parse(value)) and timezone.is_aware(moment):
            hidden[f"{name}_shown"] = moment.isoformat()
            value = _on_the_clock(moment).isoformat()
        carried = format_html_join("", '<input type="hidden" name="{}" value="{}">', hidden.items())
        return super().render(name, value, attrs, renderer) + carried

    def value_from_datadict(self, data: Mapping[str, str], files: object, name: str) -> str | None:
        """Return the typed time with its offset, or as typed if it has one already or is not one moment."""
        typed, shown = _parse(data.get(name)), _parse(data.get(f"{name}_shown"))
        if typed is None or timezone.is_aware(typed):
            return data.get(name)
        zone = find_zone(data.get(f"{name}_zone")) or timezone.get_current_timezone()
        # When clocks go back an hour comes twice, and only the time that was shown says which was meant.
        if shown and timezone.is_aware(shown) and _on_the_clock(shown, zone) == typed:
            return shown.isoformat()
        first, second = (typed.replace(tzinfo=zone, fold=fold) for fold in (0, 1))
        return first.isoformat() if first.utcoffset() == second.utcoffset() else data.get(name)


class DateTimeLocalField(forms.DateTimeField):
    """A time that is typed in the zone that its label names, and cleaned to UTC."""

    widget = DateTimeLocalInput
    default_error_messages = {
        "ambiguous_timezone": "The clocks change then, so that time comes twice or not at all. Choose another."
    }

    def __init__(self, *, label: str, help_text: str = "") -> None:
        zone = lazy(timezone.get_current_timezone_name, str)()
        super().__init__(required=False, label=format_lazy("{} ({})", label, zone), help_text=help_text)

    def prepare_value(self, value: datetime | str | None) -> str | None:
        # With its offset, a value in a hidden input means the same in whichever zone it comes back.
        return str(to_local(value)) if isinstance(value, datetime) else value

    def to_python(self, value: date | str | None) -> datetime | None:
        if not value:
            return None
        if (moment := _parse(str(value))) is None:
            raise forms.ValidationError(self.error_messages["invalid"], code="invalid")
        if timezone.is_naive(moment):  # the widget could give it no offset
            raise forms.ValidationError(self.error_messages["ambiguous_timezone"], code="ambiguous_timezone")
        return moment.astimezone(UTC)


def _parse(text: str | None) -> datetime | None:
    """Return an ISO 8601 time, or None if the text is not one that can be stored."""
    try:
        moment = datetime.fromisoformat((text or "").strip())
        if timezone.is_aware(moment):
            moment.astimezone(UTC)  # fails just outside the years 1 to 9999
    except (ValueError, OverflowError):
        return None
    return moment


def _on_the_clock(moment: datetime, zone: tzinfo | None = None) -> datetime:
    return to_local(moment, zone).replace(tzinfo=None, microsecond=0)


class LogPositionField(forms.IntegerField):
    """The number of the last audit event when a page was made. A page without one counts as having seen none."""

    widget = forms.HiddenInput

    def __init__(self) -> None:
        super().__init__(required=False, min_value=0, max_value=2**53)

    def clean(self, value: Any) -> int:
        return super().clean(value) or 0


def changed_values(form: forms.BaseForm) -> dict[str, Any]:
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
        form.add_error(None, refusal.message if name in form.fields else str(refusal))


def page_query(request: HttpRequest, query_class: type[QuerySerializer]) -> dict[str, Any]:
    """Return a page's filters. An empty field means no filter, and so does a wrong one, which the page then names."""
    given = {name: value for name, value in request.GET.items() if value and name in query_class._declared_fields}
    while True:
        try:
            return validated(query_class, given)
        except Invalid as refusal:
            if given.pop(refusal.field, None) is None:
                raise
            messages.error(request, f"The filter “{refusal.field}” was ignored. {refusal.message}")
