"""Brings a project that an earlier release stored in line with today's rules. Running it again changes nothing.

These steps append to the audit log or read revisions, which a migration's historical models cannot do.
"""

from projects.actions.grants import end_grants_of_former_owners
from projects.actor import Actor
from projects.models import Project
from reviews.actions.promote import link_kept_memory


def upgrade_project(project: Project) -> None:
    with project.writing():
        link_kept_memory(project)
        end_grants_of_former_owners(Actor.operator(project, "upgrade"))
