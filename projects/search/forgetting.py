"""Takes erased text out of this process's indexes, without waiting for a search to do it."""

from dataclasses import replace

from memory_site.lib.search.cache import loaded_shelves, opened, unload
from projects.models import Project
from projects.search.shelves import ProjectShelf


def forget_erased() -> None:
    shelves = [shelf for shelf in loaded_shelves() if isinstance(shelf, ProjectShelf)]
    epochs = dict(Project.objects.filter(pk__in={shelf.project.pk for shelf in shelves}).values_list("pk", "epoch"))
    for shelf in shelves:
        if epochs.get(shelf.project.pk) == shelf.epoch:
            continue
        project = Project.objects.filter(pk=shelf.project.pk, chain_id=shelf.project.chain_id).first()
        if project and (current := replace(shelf, project=project)).rows().exists():
            with opened(current):
                pass
        else:
            unload(shelf)
