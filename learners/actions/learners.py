from collections.abc import Sequence

from learners.models import GroupMembership, Learner
from learners.roster import enrol
from memory_site.lib.bulk import save_all
from memory_site.lib.errors import Forbidden
from memory_site.lib.types import Values
from projects.actor import Actor


def describe_learners(*, actor: Actor, items: Sequence[Values]) -> list[tuple[Learner, bool]]:
    """Set names, groups and last sessions. Return each learner, and whether they are new."""
    actor.must_write()
    project, items = actor.project, [actor.project.scrub(item) for item in items]
    with project.writing():
        ids = [item["learner"] for item in items]
        known = set(project.learners.filter(key__in=ids).values_list("key", flat=True))
        learners = enrol(actor, ids)
        for item in items:
            learner = learners[item["learner"]]
            learner.name = item.get("name", learner.name)
            learner.created_at = item.get("created_at", learner.created_at)
            learner.last_session = item.get("last_session", learner.last_session)
            if "groups" in item and set(item["groups"]) != set(learner.group_names):
                _regroup(actor, learner, set(item["groups"]))
        save_all(list(learners.values()))
    return [(learners[key], key not in known) for key in ids]


def _regroup(actor: Actor, learner: Learner, groups: set[str]) -> None:
    """Set the groups. They decide who sees a learner, so a limited actor stays within their own."""
    changed = groups ^ set(learner.group_names)
    if actor.learner or (actor.groups and not changed <= set(actor.groups)):
        raise Forbidden("You may not move a learner into or out of that group.", field="groups")
    learner.memberships.all().delete()
    GroupMembership.objects.bulk_create(
        [GroupMembership(project=actor.project, learner=learner, name=name) for name in groups]
    )
