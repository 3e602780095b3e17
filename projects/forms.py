"""Forms for pages and the admin. They parse; `inputs` has the rules."""

import secrets
from typing import cast

from django import forms
from django.http import HttpRequest, QueryDict

from memory_site.lib import limits
from memory_site.lib.api.serializers import validated
from memory_site.lib.editing import EditForm
from memory_site.lib.forms import (
    CommaSeparatedField,
    LogPositionField,
    TextAreaField,
    changed_values,
    form_field_for,
    refusals_shown_on,
)
from memory_site.lib.time_field import DateTimeLocalField
from memory_site.lib.types import Values
from projects.actor import Actor
from projects.gate import Shown
from projects.inputs import MEMORY_INPUTS
from projects.models import Member, Memory, Project, ReviewPolicy, Role
from projects.models.content import Content, as_content
from projects.models.memory import MEMORY_MODELS
from projects.visibility import shareable_projects


class NewProjectForm(forms.Form):
    slug = forms.CharField(help_text="Letters, digits, - and _. Agents use it in addresses.")
    name = forms.CharField(required=False)


class SettingsForm(EditForm, forms.Form):
    name = forms.CharField()
    review_policy = forms.ChoiceField(choices=ReviewPolicy.choices)
    quorum = forms.IntegerField(min_value=1, required=False, label="People who must approve")
    shared = forms.ChoiceField(
        required=False, label="Also read the approved memory of", help_text="Everyone here will be able to read it."
    )
    redact = forms.BooleanField(required=False, label="Replace well-known credentials before storing anything")

    def __init__(self, data: QueryDict | None, actor: Actor) -> None:
        self.project = project = actor.project
        super().__init__(data, initial=vars(project) | {"shared": project.shared and project.shared.slug})
        others = dict.fromkeys(filter(None, [project.shared, *shareable_projects(actor)]))
        choices = [("", "No other project"), *((other.slug, other.name) for other in others)]
        self.fields["shared"].choices = choices  # type: ignore[attr-defined]

    def clean_quorum(self) -> int | None:
        return reachable_quorum(self.project, self.cleaned_data["quorum"])


def reachable_quorum(project: Project, quorum: int | None) -> int | None:
    if quorum and quorum != project.quorum and (warning := Project(pk=project.pk, quorum=quorum).quorum_warning):
        raise forms.ValidationError(f"{warning} Add reviewers first.")
    return quorum


class ConfirmForm(forms.Form):
    confirm = forms.CharField(label="Type the project's slug to confirm")


class RoleForm(forms.Form):
    role = forms.ChoiceField(choices=Role.choices, initial=Role.REVIEWER)
    groups = CommaSeparatedField(
        required=False, label="Only these groups of learners", help_text="With commas between; empty for all."
    )


class InviteForm(RoleForm):
    username = forms.CharField()
    field_order = ["username"]


class ChangeMemberForm(EditForm, RoleForm):
    def __init__(self, data: QueryDict | None, member: Member) -> None:
        super().__init__(data, initial=vars(member), auto_id=f"member-{member.pk}-%s")
        self.fields["role"].widget.attrs["aria-label"] = f"Role of {member.user}"
        self.fields["groups"].widget.attrs |= {
            "aria-label": f"Groups of {member.user}",
            "placeholder": "All groups of learners",
        }


class KeyRequestForm(forms.Form):
    """Sent twice, by a reload or a double click, it makes one key."""

    nonce = forms.CharField(widget=forms.HiddenInput, initial=secrets.token_hex, required=False)

    def seed(self, request: HttpRequest) -> str:
        # Tied to the session, so that whoever signs in next cannot send the form again and be shown the key.
        return f"{request.session.session_key} {self.cleaned_data['nonce'] or secrets.token_hex()}"


class KeyForm(KeyRequestForm):
    agent = forms.CharField(label="Agent's name", required=False, help_text="Leave empty for a key that acts as you.")
    learner = forms.CharField(label="Only this learner", required=False, help_text="The key then reaches nothing else.")
    expires_at = DateTimeLocalField(label="Expires")


class ShownForm(forms.Form):
    """Carries the state of a review that the page showed."""

    revision = forms.IntegerField(min_value=1, max_value=2**31 - 1, widget=forms.HiddenInput)
    as_of = LogPositionField()

    @property
    def shown(self) -> Shown:
        return Shown(self.cleaned_data["revision"], self.cleaned_data["as_of"])


def shown_in(data: QueryDict) -> Shown | None:
    """Return the state of the review that a form or a link came from, if it says."""
    form = ShownForm(data)
    return form.shown if form.is_valid() else None


class RevokeForm(ShownForm):
    comment = TextAreaField(max_length=limits.MAX_NOTE_LENGTH)


class MemoryForm(EditForm, forms.ModelForm):
    supersedes = forms.IntegerField(required=False, label="Replaces", help_text="The number of an approved memory.")

    class Meta:
        formfield_callback = form_field_for

    def changes(self) -> Content | None:
        """Return the fields that were changed, checked as the API checks them; None if the form has errors."""
        if self.is_valid():
            with refusals_shown_on(self):
                serializer = MEMORY_INPUTS[self.instance.KIND]
                return as_content(validated(serializer, as_content(changed_values(self)), partial=True))
        return None


# `supersedes` is typed as an id and stored as a uid, so it is the form's own field rather than the model's.
MEMORY_FORMS: dict[str, type[MemoryForm]] = {
    kind: cast(type[MemoryForm], forms.modelform_factory(model, MemoryForm, model.content_fields, ["supersedes"]))
    for kind, model in MEMORY_MODELS.items()
}


def initial_values(actor: Actor, content: Content) -> Values:
    """Return a revision's content as a form shows it."""
    replaced = content["supersedes"] and Memory.objects.filter(project=actor.project, uid=content["supersedes"]).first()
    return Memory.values_of(content) | {"supersedes": replaced and replaced.pk}
