from typing import Any

from django import forms
from django.db import models
from django.utils.text import capfirst

from learners.kinds import RecordKind
from learners.models import Attempt, ConceptState, Level
from memory_site.lib.api.serializers import cached_serializer, validated
from memory_site.lib.editing import EditForm
from memory_site.lib.forms import CommaSeparatedField, TextAreaField, changed_values, form_field_for
from memory_site.lib.types import Values
from projects.models.content import as_content

_KEPT_BY_THE_SITE = {"project", "learner", "created_at", "updated_at", "key"}


class LineListField(TextAreaField):
    """A list, with one item on each line."""

    def prepare_value(self, value: object) -> Any:
        return "\n".join(value) if isinstance(value, list) else value

    def clean(self, value: object) -> list[str]:
        return [line for line in super().clean(value).split("\n") if line.strip()]

    def has_changed(self, initial: object, data: object) -> bool:
        return super().has_changed(self.prepare_value(initial), data)


def form_field(field: models.Field, **options: Any) -> forms.Field:
    if field.default is list and field.name != "agent_calls":
        return LineListField(rows=2, label=capfirst(field.verbose_name), help_text="One on each line.")
    if field.choices and field.blank:
        options["choices"] = field.get_choices(blank_choice=[("", "Not stated")])
    if field.name == "decay_rate":
        options["help_text"] = "Without answers, 0.1 makes it due 10 days after it was studied, and 0.5 after 2."
    return form_field_for(field, **options, show_hidden_initial=False)


def correctable_fields(kind: RecordKind) -> list[str]:
    fixed = _KEPT_BY_THE_SITE | ({"concept"} if kind.model in (ConceptState, Attempt) else set())
    accepted = cached_serializer(kind.input_class).fields
    return [field.name for field in kind.model._meta.fields if field.name in accepted and field.name not in fixed]


class RecordForm(EditForm, forms.ModelForm):
    pass


def record_form(kind: RecordKind) -> type[forms.ModelForm]:
    return forms.modelform_factory(
        kind.model, RecordForm, fields=correctable_fields(kind), formfield_callback=form_field
    )


def corrections(kind: RecordKind, form: forms.ModelForm) -> Values:
    """Return what was changed, checked as the API checks it."""
    return validated(kind.input_class, as_content(changed_values(form)), partial=True)


class LearnerForm(forms.Form):
    name = forms.CharField(required=False, label="Display name")
    groups = CommaSeparatedField(required=False, help_text="With commas between.")


class ChangeLearnerForm(EditForm, LearnerForm):
    pass


class NewLearnerForm(LearnerForm):
    learner = forms.CharField(label="Id", help_text="What the tutor calls them in the API.")
    field_order = ["learner"]


class LevelForm(forms.Form):
    level = forms.ChoiceField(choices=Level.choices, required=False)


class GradebookForm(forms.Form):
    file = forms.FileField(label="A CSV or TSV file")
    pass_mark = forms.FloatField(
        required=False, min_value=0, max_value=100, help_text="In per cent, for partial marks."
    )
    out_of = forms.FloatField(required=False, min_value=0, help_text="Full marks, where the sheet does not say.")
    day_first = forms.TypedChoiceField(
        choices=[("", "Work it out"), ("1", "1 February"), ("0", "2 January")],
        coerce=lambda value: value == "1",
        empty_value=None,
        required=False,
        label="01/02/2026 means",
    )
