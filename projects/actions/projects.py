from dataclasses import replace
from typing import Any

from django.contrib.auth.models import User
from django.db import IntegrityError, transaction

from memory_site.lib.api.serializers import validated
from memory_site.lib.database import purge_deleted_pages
from memory_site.lib.errors import Conflict, Invalid
from projects.actor import Actor
from projects.gate import gate
from projects.inputs import NewProjectSerializer, SettingsSerializer
from projects.models import Kind, Member, Memory, MemoryStatus, Project, Role
from projects.reading import shareable_projects


@transaction.atomic
def create_project(*, slug: str, name: str = "", owner: User | None = None) -> Project:
    slug = validated(NewProjectSerializer, {"slug": slug, "name": name})["slug"]
    try:
        with transaction.atomic():
            project = Project.objects.create(slug=slug, name=name.strip() or slug)
    except IntegrityError:
        raise Conflict(f"A project named {slug} exists already.", field="slug") from None
    actor = Actor.operator(project)
    if owner:
        actor = Actor.of_member(Member.objects.create(project=project, user=owner, role=Role.OWNER))
    with project.writing():
        gate().record(actor, "project.created", review_policy=project.review_policy)
    return project


def change_settings(*, actor: Actor, **settings: Any) -> Project:
    actor.must_own()
    settings = validated(SettingsSerializer, settings)
    project = actor.project
    with project.writing():
        project.refresh_from_db()
        if "shared" in settings:
            _share(actor, settings.pop("shared"))
        changed = {name: value for name, value in settings.items() if value != getattr(project, name)}
        if changed:
            for name, value in changed.items():
                setattr(project, name, value)
            project.save(update_fields=changed)
            gate().record(actor, "project.changed", **changed)
        if "review_policy" in changed:
            # Pending memory moves between the served index and the held-back one.
            pending = Memory.objects.filter(project=project, kind__in=Kind.values, status=MemoryStatus.PENDING)
            pending.update(version=project.version)
    return project


def _share(actor: Actor, slug: str | None) -> None:
    project = actor.project
    if (slug or None) == (project.shared and project.shared.slug):
        return
    shared = shareable_projects(actor).filter(slug=slug).first() if slug else None
    if slug and shared is None:
        raise Invalid(f"You do not own another project named {slug}.", field="shared")
    project.shared = shared
    project.save(update_fields=["shared"])
    gate().record(actor, "project.changed", shared=slug or None)


def stop_sharing(*, actor: Actor, reader: str) -> None:
    """The owner of a shared project cuts off a project that reads it."""
    actor.must_own()
    if project := actor.project.readers.filter(slug=reader).first():
        change_settings(actor=replace(actor, project=project), shared=None)


def delete_project(*, actor: Actor, confirm: str) -> None:
    """Remove the project with everything in it, its audit log included."""
    actor.must_own()
    require_confirmation(actor.project, confirm)
    with actor.project.writing():
        Project.objects.filter(pk=actor.project.pk).delete()
        purge_deleted_pages()


def require_confirmation(project: Project, confirm: str) -> None:
    if confirm != project.slug:
        raise Invalid(f"To go ahead, give the project's slug: {project.slug}", field="confirm")
