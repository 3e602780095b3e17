from typing import Any

from django import forms

from memory_site.lib import limits
from memory_site.lib.forms import Lines, changed_values
from projects.actor import Actor
from projects.forms import MEMORY_FORMS, initial_values
from projects.models.memory import Content
from reviews.models import OUTPUT
from reviews.models.decisions import CHOICES


class DecisionForm(forms.Form):
    decision = forms.ChoiceField(choices=CHOICES)
    revision = forms.IntegerField(min_value=1, widget=forms.HiddenInput)
    comment = Lines(max_length=limits.NOTE)
    replaces = forms.IntegerField(required=False)

    def __init__(self, data: Any) -> None:
        # The button that names a memory to replace cannot also carry the decision.
        super().__init__(data.dict() | ({"decision": "approve"} if data.get("replaces") else {}))


class OutputForm(forms.Form):
    response = Lines(rows=10, code=True, max_length=limits.TEXT)
    final_code = Lines(rows=6, code=True, max_length=limits.TEXT)

    def changes(self) -> dict[str, Any] | None:
        return changed_values(self) if self.is_valid() else None


def edit_form(actor: Actor, kind: str, content: Content, data: Any = None) -> Any:
    if kind == OUTPUT:
        return OutputForm(data, initial=content, prefix="edit")
    return MEMORY_FORMS[kind](data, initial=initial_values(actor, content), prefix="edit")
