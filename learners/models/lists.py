import json

from django.db import models

from learners.models import fields
from learners.models.concepts import ConceptState
from learners.models.learner import Record
from learners.models.records import Definition, Episode, Thread
from memory_site.lib.constraints import one_of
from memory_site.lib.fields import ExactJSONField

# Each list that grows, and the field of Entry that points at its record.
LISTS = {
    "sources": "state",
    "struggles": "state",
    "breakthroughs": "state",
    "agent_notes": "episode",
    "mentions": "thread",
    "partial_answers": "thread",
    "evolution": "definition",
}


class Entry(Record):
    """One item of a record's list. As rows, two appends at once cannot overwrite each other."""

    list = fields.choice([*LISTS], editable=False)
    value = ExactJSONField()
    state = models.ForeignKey(ConceptState, models.CASCADE, null=True, editable=False, related_name="entries")
    episode = models.ForeignKey(Episode, models.CASCADE, null=True, editable=False, related_name="entries")
    thread = models.ForeignKey(Thread, models.CASCADE, null=True, editable=False, related_name="entries")
    definition = models.ForeignKey(Definition, models.CASCADE, null=True, editable=False, related_name="entries")

    class Meta:
        verbose_name_plural = "entries"
        constraints = [one_of("list", LISTS)]

    @property
    def text(self) -> str:
        """Return the entry's main text. Tutors send a string, or an object that has it under one of a few names."""
        names = ["description", "note", "definition", "text"] if isinstance(self.value, dict) else []
        main = next((self.value[name] for name in names if self.value.get(name)), self.value)
        return main if isinstance(main, str) else json.dumps(main, ensure_ascii=False)
