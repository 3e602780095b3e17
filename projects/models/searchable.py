from django.db import models

from projects.models.project import Project


class Searchable(models.Model):
    """A row that a search index is derived from."""

    project = models.ForeignKey(Project, models.CASCADE, db_index=False)
    version = models.BigIntegerField(default=0, editable=False)  # the project's, when the row last changed
    vector = models.BinaryField(null=True, editable=False)
    vector_model = models.TextField(blank=True, editable=False)

    class Meta:
        abstract = True

    def text_to_embed(self) -> str:
        raise NotImplementedError
