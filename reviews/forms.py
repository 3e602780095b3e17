import re
from typing import Any

from django import forms
from django.http import QueryDict

from memory_site.lib import limits
from memory_site.lib.api.serializers import validated
from memory_site.lib.editing import EditForm
from memory_site.lib.errors import Invalid
from memory_site.lib.forms import TextAreaField, changed_values
from memory_site.lib.time_field import DateTimeLocalField
from memory_site.lib.types import Values
from projects.actor import Actor
from projects.forms import MEMORY_FORMS, ShownForm, initial_values
from projects.models.content import Content
from reviews.inputs import BulkDecisionSerializer
from reviews.models import OUTPUT, Verdict
from reviews.models.decisions import CHOICES

OBJECTIONS = (Verdict.REJECT, Verdict.REQUEST_CHANGES, Verdict.REVOKE)


class DecisionForm(ShownForm):
    decision = forms.ChoiceField(choices=[*CHOICES, ("comment", "Comment")])
    comment = TextAreaField(max_length=limits.MAX_NOTE_LENGTH)
    comment_for = forms.CharField(required=False)  # the decision that the comment was typed for, if any
    replaces = forms.IntegerField(required=False)

    def __init__(self, data: QueryDict) -> None:
        # The button that names a memory to replace cannot also carry the decision.
        super().__init__(data.dict() | ({"decision": "approve"} if data.get("replaces") else {}))

    def clean(self) -> Values:
        given = self.cleaned_data
        if given.get("decision") == Verdict.APPROVE and given.get("comment_for") in OBJECTIONS:
            given["comment"] = ""
        return given

    @property
    def objection(self) -> str:
        """The decision against the chunk that the comment gives the reason for, if any."""
        return next((self.data[name] for name in ("decision", "comment_for") if self.data.get(name) in OBJECTIONS), "")


def bulk_decision(decision: str | None, seen: list[str], comment: str | None = None) -> Values:
    """Each of `seen` is a chunk's id, the revision on the page and the last event then, as `12:3:480`."""
    if not seen:
        raise Invalid("Tick at least one chunk.")
    chunks = [dict(zip(["id", "revision", "as_of"], each.split(":"), strict=False)) for each in seen]
    numbers = [
        {"as_of": 0} | {name: int(text) if re.fullmatch("[0-9]{1,15}", text) else text for name, text in each.items()}
        for each in chunks
    ]
    return validated(BulkDecisionSerializer, {"decision": decision, "chunks": numbers, "comment": comment or ""})


class PeriodForm(forms.Form):
    since = DateTimeLocalField(label="From")
    until = DateTimeLocalField(label="Before")


class OutputForm(EditForm, forms.Form):
    response = TextAreaField(rows=10, code=True, max_length=limits.MAX_TEXT_LENGTH)
    final_code = TextAreaField(rows=6, code=True, max_length=limits.MAX_TEXT_LENGTH)

    def changes(self) -> Values | None:
        return changed_values(self) if self.is_valid() else None


def edit_form(actor: Actor, kind: str, content: Content, data: QueryDict | None = None) -> Any:
    if kind == OUTPUT:
        return OutputForm(data, initial=content, prefix="edit")
    return MEMORY_FORMS[kind](data, initial=initial_values(actor, content), prefix="edit")
