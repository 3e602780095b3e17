"""Admin pages read like any other, and write only by calling actions."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.contrib.admin.views.main import PAGE_VAR
from django.db.models import ForeignKey, Model, Q, QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect

from memory_site.lib.errors import Forbidden, NotFound, Refusal
from memory_site.lib.transactions import begin_writing, from_first_write
from projects.actor import Actor
from projects.admin.forms import ActionForm
from projects.admin.paging import Lookahead
from projects.models import Project
from projects.views.access import user_of

FieldNames = list[str | list[str] | tuple[str, ...]]
# What the admin's confirmation lists: the rows, their counts by kind, missing permissions and protected rows.
Deletion = tuple[list[str], dict[str, int], set[str], list[str]]


def member_actor(request: HttpRequest, project: Project) -> Actor:
    """Deciding and writing need a role in the project, even for a superuser."""
    try:
        return Actor.of_user(user_of(request), pk=project.pk)
    except NotFound:
        raise Forbidden(f"You are not a member of {project}.") from None


def managing_actor(request: HttpRequest, project: Project) -> Actor:
    """A superuser may manage any project's access, under their own name."""
    if user_of(request).is_superuser:
        return Actor.operator(project, user_of(request).username)
    return member_actor(request, project)


def projects_of(request: HttpRequest) -> QuerySet[Project]:
    return (
        Project.objects.all()
        if user_of(request).is_superuser
        else Project.objects.filter(members__user=user_of(request))
    )


def visible_in_projects(request: HttpRequest, rows: QuerySet, visible: Callable[[Actor], QuerySet]) -> QuerySet:
    """A member who is limited to groups of learners is limited here too."""
    for member in [] if user_of(request).is_superuser else user_of(request).memberships.exclude(groups=[]):
        rows = rows.filter(~Q(project=member.project_id) | Q(pk__in=visible(Actor.of_member(member))))
    return rows


class ProjectFilter(admin.RelatedFieldListFilter):
    def field_choices(self, field: Any, request: HttpRequest, model_admin: Any) -> list[Any]:
        return list(projects_of(request).order_by("slug").values_list("pk", "slug"))


class ReadOnlyAdmin(admin.ModelAdmin):
    project_path = "project"
    list_per_page = 50
    show_full_result_count = False
    show_facets = admin.ShowFacets.NEVER

    def get_queryset(self, request: HttpRequest) -> QuerySet:
        rows = super().get_queryset(request)
        return (
            rows if user_of(request).is_superuser else rows.filter(**{f"{self.project_path}__in": projects_of(request)})
        )

    def get_paginator(self, request: HttpRequest, queryset: Any, per_page: int, *args: Any, **kwargs: Any) -> Lookahead:
        return Lookahead(queryset, per_page, *args, shown=request.GET.get(PAGE_VAR, ""), **kwargs)

    def get_list_select_related(self, request: HttpRequest) -> list[str]:
        # By default the admin follows every foreign key, and a chunk and its revisions point to each other.
        related = [field.name for field in self.opts.concrete_fields if field.is_relation]
        return list(self.list_select_related or [name for name in related if name in self.list_display])  # type: ignore[arg-type]

    def get_list_filter(self, request: HttpRequest) -> list[Any]:
        by_project = [] if self.model is Project else [(self.project_path, ProjectFilter)]
        return [*self.list_filter, *by_project]

    def get_fields(self, request: HttpRequest, obj: Model | None = None) -> FieldNames:
        return list(self.fields or [field.name for field in self.opts.concrete_fields if field.name != "vector"])

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        return False


class ActionAdmin(ReadOnlyAdmin):
    """Subclasses override `save_model` and `delete_model` with calls to actions."""

    form: type[ActionForm] = ActionForm
    has_add_permission = admin.ModelAdmin.has_add_permission
    has_change_permission = admin.ModelAdmin.has_change_permission
    has_delete_permission = admin.ModelAdmin.has_delete_permission

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        raise NotImplementedError

    def delete_model(self, request: HttpRequest, obj: Any) -> None:
        raise NotImplementedError

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet) -> None:
        for row in queryset:
            self.delete_model(request, row)

    def get_deleted_objects(self, objs: Sequence | QuerySet, request: HttpRequest) -> Deletion:
        """The action decides what goes with a row, and who may delete it."""
        return [str(row) for row in objs], {str(self.opts.verbose_name_plural): len(objs)}, set(), []

    def formfield_for_foreignkey(
        self, db_field: ForeignKey, request: HttpRequest, **kwargs: Any
    ) -> forms.ModelChoiceField | None:
        if db_field.related_model is Project:
            kwargs["queryset"] = projects_of(request)
        return super().formfield_for_foreignkey(db_field, request, **kwargs)

    def changeform_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        try:
            with _all_or_nothing(request):
                return super().changeform_view(request, *args, **kwargs)
        except Refusal as refusal:
            request.refusal = refusal  # type: ignore[attr-defined]
            return super().changeform_view(request, *args, **kwargs)

    def get_form(self, request: HttpRequest, obj: Model | None = None, change: bool = False, **kwargs: Any) -> Any:
        form = super().get_form(request, obj, change, **kwargs)
        form.refusal = getattr(request, "refusal", None)  # type: ignore[attr-defined]
        return form

    def report(self, request: HttpRequest, level: int, message: str) -> None:
        """Say what a save really did, in place of the admin's "changed successfully"."""
        request.outcome = message, level  # type: ignore[attr-defined]

    def message_user(
        self, request: HttpRequest, message: Any, level: int | str = messages.INFO, *args: Any, **kwargs: Any
    ) -> None:
        message, level = getattr(request, "outcome", (message, level))
        super().message_user(request, message, level, *args, **kwargs)

    def changelist_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        return self._explaining(super().changelist_view, request, *args, **kwargs)

    def delete_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        return self._explaining(super().delete_view, request, *args, **kwargs)

    def _explaining(
        self, view: Callable[..., HttpResponse], request: HttpRequest, *args: Any, **kwargs: Any
    ) -> HttpResponse:
        try:
            with _all_or_nothing(request):
                return view(request, *args, **kwargs)
        except Refusal as refusal:
            self.message_user(request, f"Nothing was changed. {refusal}", messages.ERROR)
            return HttpResponseRedirect(request.get_full_path())


@contextmanager
def _all_or_nothing(request: HttpRequest) -> Iterator[None]:
    with from_first_write():
        if request.method == "POST":
            begin_writing()
        yield


def adopt(obj: Model, saved: Model) -> None:
    """Make the admin's own instance stand for the row that an action saved."""
    vars(obj).update(vars(saved))
