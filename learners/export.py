"""Everything that is held about one learner."""

from learners.api.serializers import LearnerSerializer, present_records
from learners.kinds import RECORD_KINDS
from learners.models import ConceptState, Entry, Learner
from memory_site.lib.api.serializers import cached_serializer
from memory_site.lib.database import snapshot
from projects.api.history import MessageSerializer
from projects.models import Message


def export_learner(learner: Learner) -> dict[str, object]:
    with snapshot():
        export = cached_serializer(LearnerSerializer).to_representation(learner)
        for name, kind in RECORD_KINDS.items():
            if kind.model is not Entry:  # entries appear inside their records
                rows = list(kind.model.objects.filter(learner=learner).order_by("id"))
                export[name.replace("-", "_")] = present_records(rows)
        said = Message.objects.filter(conversation__project=learner.project_id, conversation__learner=learner.key)
        said = said.select_related("conversation").defer("vector").order_by("id")
        export["messages"] = [cached_serializer(MessageSerializer).to_representation(message) for message in said]
        traces = dict(ConceptState.objects.filter(learner=learner).values_list("concept__key", "trace"))
        export["model"] = {"ability": learner.ability, "streaks": learner.streaks, "traces": traces}
    return export
