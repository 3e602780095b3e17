"""A form field for a time in the reader's zone."""

from collections.abc import Mapping
from datetime import UTC, date, datetime, tzinfo

from django import forms
from django.forms.renderers import BaseRenderer
from django.utils import timezone
from django.utils.functional import lazy
from django.utils.html import format_html_join
from django.utils.safestring import SafeString
from django.utils.text import format_lazy

from memory_site.lib.timezones import find_zone, to_local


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
