import re
from typing import Any

from django import forms

from memory_site.lib import limits
from memory_site.lib.api.serializers import validated
from memory_site.lib.errors import Invalid
from memory_site.lib.forms import Lines, changed_values
from projects.actor import Actor
from projects.forms import MEMORY_FORMS, initial_values
from projects.models.content import Content
from reviews.inputs import BulkDecisionSerializer
from reviews.models import OUTPUT
from reviews.models.decisions import CHOICES


class DecisionForm(forms.Form):
    decision = forms.ChoiceField(choices=[*CHOICES, ("comment", "Comment")])
    revision = forms.IntegerField(min_value=1, widget=forms.HiddenInput)
    comment = Lines(max_length=limits.NOTE)
    replaces = forms.IntegerField(required=False)

    def __init__(self, data: Any) -> None:
        # The button that names a memory to replace cannot also carry the decision.
        super().__init__(data.dict() | ({"decision": "approve"} if data.get("replaces") else {}))


def bulk_decision(decision: str | None, seen: list[str], comment: str | None = None) -> dict[str, Any]:
    """Each of `seen` is a chunk's id and the revision on the page, as `12:3`."""
    if not seen:
        raise Invalid("Tick at least one chunk.")
    chunks = [dict(zip(["id", "revision"], each.split(":"), strict=False)) for each in seen]
    numbers = [
        {name: int(text) if re.fullmatch("[0-9]{1,15}", text) else text for name, text in each.items()}
        for each in chunks
    ]
    return validated(BulkDecisionSerializer, {"decision": decision, "chunks": numbers, "comment": comment or ""})


class OutputForm(forms.Form):
    response = Lines(rows=10, code=True, max_length=limits.TEXT)
    final_code = Lines(rows=6, code=True, max_length=limits.TEXT)

    def changes(self) -> dict[str, Any] | None:
        return changed_values(self) if self.is_valid() else None


def edit_form(actor: Actor, kind: str, content: Content, data: Any = None) -> Any:
    if kind == OUTPUT:
        return OutputForm(data, initial=content, prefix="edit")
    return MEMORY_FORMS[kind](data, initial=initial_values(actor, content), prefix="edit")
