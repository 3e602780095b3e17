"""Letting one project read another's approved memory. Both projects' logs record it."""

from dataclasses import replace

from memory_site.lib.errors import Invalid
from projects.actor import Actor
from projects.audit import record_event
from projects.models import Project
from projects.visibility import shareable_projects


def read_from(actor: Actor, slug: str | None) -> None:
    """Make the actor's project read the named one, or none."""
    actor.project.assert_locked()
    reader = actor.project
    if (slug or None) == (reader.shared and reader.shared.slug):
        return
    source = shareable_projects(actor).filter(slug=slug).first() if slug else None
    if slug and source is None:
        raise Invalid(f"You do not own another project named {slug}.", field="shared")
    if reader.shared:
        end_share(actor, reader=reader, source=reader.shared)
    if source:
        _link(actor, reader, source, shared=True)


def stop_sharing(*, actor: Actor, reader: str) -> None:
    """Cut off a project that reads the actor's shared project."""
    actor.must_own()
    with actor.project.writing():
        if project := actor.project.readers.filter(slug=reader).first():
            end_share(actor, reader=project, source=actor.project)


def end_share(actor: Actor, *, reader: Project, source: Project) -> None:
    _link(actor, reader, source, shared=False)


def _link(actor: Actor, reader: Project, source: Project, *, shared: bool) -> None:
    with reader.writing(), source.writing():
        reader.shared, reader.shared_by = (source, actor.identity) if shared else (None, "")
        reader.save(update_fields=["shared", "shared_by"])
        if not shared:
            reader.forget_answers()  # they may quote the source, whose erasures will no longer reach them
        record_event(replace(actor, project=reader), "project.changed", shared=source.slug if shared else None)
        record_event(replace(actor, project=source), "share.started" if shared else "share.ended", reader=reader.slug)
