from django import forms
from django.contrib import admin
from django.db import models
from django.db.models import Field, Model, QuerySet
from django.forms import ModelForm
from django.http import HttpRequest

from learners.actions.concepts import rename_concept
from learners.actions.erase import erase_learner
from learners.actions.learners import describe_learners
from learners.actions.records import change_record, delete_record
from learners.forms import correctable_fields, corrections, form_field
from learners.kinds import RECORD_KINDS
from learners.models import AnswerModel, Concept, GroupMembership, Item, Learner, Record
from learners.roster import visible_learners, visible_records
from memory_site.lib.forms import changed_values
from projects.admin.base import ActionAdmin, ReadOnlyAdmin, member_actor, visible_in_projects

_KINDS = {kind.model: kind for kind in RECORD_KINDS.values()}


class CorrectingAdmin(ActionAdmin):
    """Tutors add these rows; people correct and delete them."""

    correctable: list[str]
    has_add_permission = ReadOnlyAdmin.has_add_permission

    def get_readonly_fields(self, request: HttpRequest, obj: Model | None = None) -> list[str]:
        return [str(name) for name in self.get_fields(request) if name not in self.correctable]


@admin.register(Learner)
class LearnerAdmin(CorrectingAdmin):
    correctable = ["name", "last_session"]
    list_display = ["key", "name", "project", "last_active"]
    list_filter = ["last_active"]
    search_fields = ["key", "name"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Learner]:
        return visible_in_projects(request, super().get_queryset(request), visible_learners)

    def save_model(self, request: HttpRequest, obj: Learner, form: ModelForm, change: bool) -> None:
        describe_learners(actor=member_actor(request, obj.project), items=[{"learner": obj.key} | changed_values(form)])

    def delete_model(self, request: HttpRequest, obj: Learner) -> None:
        erase_learner(actor=member_actor(request, obj.project), learner=obj)


@admin.register(Concept)
class ConceptAdmin(CorrectingAdmin):
    correctable = ["label"]
    list_display = ["key", "label", "project"]
    search_fields = ["key", "label"]
    has_delete_permission = ReadOnlyAdmin.has_delete_permission

    def save_model(self, request: HttpRequest, obj: Concept, form: ModelForm, change: bool) -> None:
        rename_concept(actor=member_actor(request, obj.project), concept=obj, label=obj.label)


class OfLearners(ReadOnlyAdmin):
    def get_queryset(self, request: HttpRequest) -> QuerySet[Record]:
        rows = super().get_queryset(request).select_related("learner")
        return visible_in_projects(request, rows, lambda actor: visible_records(actor, self.model))

    @admin.display(description="learner")
    def whose(self, row: Record) -> str:
        return row.learner.key


@admin.register(*_KINDS)
class RecordAdmin(OfLearners, CorrectingAdmin):
    list_display = ["id", "summary", "whose", "created_at"]
    list_display_links = ["id", "summary"]

    def __init__(self, model: type[Record], site: admin.AdminSite) -> None:
        super().__init__(model, site)
        self.kind, fields = _KINDS[model], model._meta.fields
        self.correctable = correctable_fields(self.kind)
        texts = [each.name for each in fields if isinstance(each, models.TextField) and each.editable]
        vars(self).update(
            search_fields=["learner__key", "learner__name", *texts],
            list_filter=[each.name for each in fields if each.choices],
        )

    def get_queryset(self, request: HttpRequest) -> QuerySet[Record]:
        return self.kind.with_concepts(super().get_queryset(request))

    @admin.display
    def summary(self, row: Record) -> str:
        return self.kind.summary(row)

    def formfield_for_dbfield(self, db_field: Field, request: HttpRequest, **kwargs: object) -> forms.Field:
        return form_field(db_field)

    def save_model(self, request: HttpRequest, obj: Record, form: ModelForm, change: bool) -> None:
        change_record(
            actor=member_actor(request, obj.project), kind=self.kind, pk=obj.pk, changes=corrections(self.kind, form)
        )

    def delete_model(self, request: HttpRequest, obj: Record) -> None:
        delete_record(actor=member_actor(request, obj.project), kind=self.kind, pk=obj.pk)


@admin.register(GroupMembership)
class GroupMembershipAdmin(OfLearners):
    list_display = ["name", "whose"]
    search_fields = ["name", "learner__key"]


@admin.register(Item)
class ItemAdmin(ReadOnlyAdmin):
    list_display = ["name", "project"]
    search_fields = ["name", "concept__key"]


@admin.register(AnswerModel)
class AnswerModelAdmin(ReadOnlyAdmin):
    list_display = ["project"]
    search_fields = ["project__slug"]
