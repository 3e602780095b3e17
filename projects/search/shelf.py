"""The base of a project's shelves."""

from collections.abc import Hashable
from dataclasses import dataclass

from django.conf import settings

from projects.models import Project


@dataclass(frozen=True)
class ProjectShelf:
    project: Project

    @property
    def key(self) -> Hashable:
        return (type(self).__name__, self.project.pk, self.project.chain_id, settings.EMBEDDING_MODEL)

    @property
    def version(self) -> int:
        return self.project.version

    @property
    def epoch(self) -> int:
        return self.project.epoch
