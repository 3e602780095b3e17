"""Takes erased text out of this process's indexes, without waiting for a search to do it."""

from dataclasses import replace

from memory_site.lib.search.cache import loaded_indexes, open_index, unload
from projects.models import Project
from projects.search.indexes import ProjectIndex


def forget_erased() -> None:
    indexes = [index for index in loaded_indexes() if isinstance(index, ProjectIndex)]
    epochs = dict(Project.objects.filter(pk__in={index.project.pk for index in indexes}).values_list("pk", "epoch"))
    for index in indexes:
        if epochs.get(index.project.pk) == index.epoch:
            continue
        project = Project.objects.filter(pk=index.project.pk, chain_id=index.project.chain_id).first()
        if project and (current := replace(index, project=project)).rows().exists():
            with open_index(current):
                pass
        else:
            unload(index)
