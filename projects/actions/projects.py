from dataclasses import replace
from datetime import datetime
from typing import Any

from django.contrib.auth.models import User
from django.db import IntegrityError, transaction
from django.utils import timezone

from memory_site.lib.api.serializers import validated
from memory_site.lib.errors import Conflict, Invalid
from memory_site.lib.wal import purge_after_commit
from projects.actions.invitations import forget_invited
from projects.actions.sharing import end_share, read_from
from projects.actor import Actor
from projects.audit import record_event
from projects.inputs import NewProjectSerializer, SettingsSerializer
from projects.models import Kind, Member, Memory, MemoryStatus, Project, Role
from projects.search.forgetting import forget_erased


@transaction.atomic
def create_project(
    *, slug: str, name: str = "", owner: User | None = None, created_at: datetime | None = None
) -> Project:
    slug = validated(NewProjectSerializer, {"slug": slug, "name": name})["slug"]
    try:
        with transaction.atomic():
            project = Project.objects.create(
                slug=slug, name=name.strip() or slug, created_at=created_at or timezone.now()
            )
    except IntegrityError:
        raise Conflict(f"A project named {slug} exists already.", field="slug") from None
    actor = Actor.operator(project)
    if owner:
        actor = Actor.of_member(Member.objects.create(project=project, user=owner, role=Role.OWNER))
    with project.writing():
        record_event(replace(actor, backdated_to=created_at), "project.created", review_policy=project.review_policy)
    return project


def change_settings(*, actor: Actor, **settings: Any) -> Project:
    actor.must_own()
    settings = validated(SettingsSerializer, settings)
    project = actor.project
    with project.writing():
        project.refresh_from_db()
        if "shared" in settings:
            read_from(actor, settings.pop("shared"))
        changed = {name: value for name, value in settings.items() if value != getattr(project, name)}
        if changed:
            for name, value in changed.items():
                setattr(project, name, value)
            project.save(update_fields=changed)
            record_event(actor, "project.changed", **changed)
        if "review_policy" in changed:
            # Pending memory moves between the served index and the held-back one.
            pending = Memory.objects.filter(project=project, kind__in=Kind.values, status=MemoryStatus.PENDING)
            pending.update(version=project.version)
    return project


def delete_project(*, actor: Actor, confirm: str) -> None:
    """Remove the project with everything in it, its audit log included."""
    actor.must_own()
    project = actor.project
    require_confirmation(project, confirm)
    with project.writing():
        project.refresh_from_db()
        read_from(actor, None)
        for reader in project.readers.all():
            end_share(actor, reader=reader, source=project)
        members = list(User.objects.filter(memberships__project=project))
        Project.objects.filter(pk=project.pk).delete()
        forget_invited(members)
        purge_after_commit()
        transaction.on_commit(forget_erased)


def require_confirmation(project: Project, confirm: str) -> None:
    if confirm != project.slug:
        raise Invalid(f"To go ahead, give the project's slug: {project.slug}", field="confirm")
