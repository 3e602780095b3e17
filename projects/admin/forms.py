"""The admin's forms, which show an action's refusal beside what was typed."""

from contextlib import suppress
from typing import Any

from django import forms

from memory_site.lib.editing import EditForm
from memory_site.lib.errors import Refusal
from memory_site.lib.forms import LogPositionField, refusals_shown_on, show_refusal
from memory_site.lib.types import Values
from projects.gate import NOTHING_SHOWN, Shown

READ_ONLY_NUMBER = forms.NumberInput({"readonly": True})


class ActionForm(EditForm, forms.ModelForm):
    refusal: Refusal | None = None  # set when the form is shown again because its action said no

    def is_edited(self, name: str, field: forms.Field) -> bool:
        return self.instance.pk is not None and super().is_edited(name, field)

    def clean(self) -> Values | None:
        if self.refusal:
            show_refusal(self, self.refusal)
        return super().clean()


class ReviewForm(ActionForm):
    """Carries the state of the review that the page showed, and refuses to go on if that has moved."""

    revision = forms.IntegerField(required=False, widget=READ_ONLY_NUMBER, help_text="The one that this page shows.")
    as_of = LogPositionField()

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.shown = NOTHING_SHOWN
        if self.instance.pk is None:
            return
        present = {"revision": self.latest_revision(), "as_of": self.instance.project.event_count}
        self.initial.update(present)
        if self.is_bound:
            with suppress(forms.ValidationError):
                self.shown = Shown(*(self.fields[name].clean(self.data.get(name)) or 0 for name in present))
            self.data.update(present)  # type: ignore[attr-defined]

    def is_edited(self, name: str, field: forms.Field) -> bool:
        return name != "revision" and super().is_edited(name, field)

    def clean(self) -> Values | None:
        if self.instance.pk and not self.refusal:
            with refusals_shown_on(self):
                self.must_be_as_shown()
        return super().clean()

    def latest_revision(self) -> int:
        raise NotImplementedError

    def must_be_as_shown(self) -> None:
        raise NotImplementedError
