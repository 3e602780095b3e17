"""Brings a project that an earlier release stored in line with today's rules. Running it again changes nothing.

`upgrade_project` appends to the audit log and reads revisions, which a migration's historical models cannot do.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise
from uuid import UUID

from django.contrib.auth.models import User
from django.db.models import Exists, OuterRef, Q, Subquery

from memory_site.lib.types import Values
from projects.actions.grants import end_grants_of_former_owners
from projects.actions.invitations import cancel_copied_invitations
from projects.actor import Actor, name_of
from projects.models import Memory, MemoryStatus, Project, Role
from reviews.actions.promote import link_kept_memory
from reviews.changes import Changes
from reviews.models import Chunk, Decision


def upgrade_records(records: Iterable[Values]) -> Iterator[Values]:
    """Yield an export's rows as today's tables hold them. Release 0.1.0 kept a chunk's endorsers in one text."""
    endorsements = []
    for record in records:
        row = record["row"]
        if record["table"] == "reviews.chunk" and "endorsers" in row:
            reviewers = row.pop("endorsers").split("\n")[1:-1]
            row["endorsement_count"] = len(reviewers)
            endorsements += [{"chunk": row["id"], "reviewer": reviewer} for reviewer in reviewers]
        yield record
    for row in endorsements:
        yield {"table": "reviews.endorsement", "row": row}


def upgrade_project(project: Project) -> None:
    with project.writing():
        _label_decisions(project)
        link_kept_memory(project)
        actor = Actor.operator(project, "upgrade")
        _line_up_replacements(actor)
        end_grants_of_former_owners(actor)
        cancel_copied_invitations(actor, _invited_under_former_owners(project))


def _label_decisions(project: Project) -> None:
    """Release 0.1.0 did not record the label that a reviewer saw. It is the chunk's, unless that may have changed."""
    relabelled = Q(action="chunk.revised") | Q(action="chunk.updated", record__contains='"label"')
    since = project.events.filter(relabelled, subject=OuterRef("chunk__uid"), seq__gt=OuterRef("seq"))
    decisions = Decision.objects.filter(~Exists(since), chunk__project=project, label="").exclude(chunk__label="")
    decisions.update(label=Subquery(Chunk.objects.filter(pk=OuterRef("chunk")).values("label")))


def _invited_under_former_owners(project: Project) -> list[User]:
    """Return the members whose invitation someone who is no longer an owner made or could have copied."""
    owners: set[str] = set()
    holders: dict[str, set[str]] = {}  # by member, the owners since their link was new
    actions = ["project.created", "member.added", "member.changed", "member.removed", "invitation.cancelled"]
    for event in project.events.filter(action__in=actions).order_by("seq"):
        data = event.facts.get("data", {})
        if event.action == "project.created":
            owners |= {name_of(event.actor)} if event.actor.startswith("user:") else set()
            continue
        name = data["member"]
        if event.action in ("member.added", "invitation.cancelled"):
            holders[name] = set(owners)
        if data.get("role") == Role.OWNER:
            owners.add(name)
            for names in holders.values():
                names.add(name)
        elif event.action != "invitation.cancelled":
            owners.discard(name)
    members = list(project.members.select_related("user"))
    present = {each.user.username for each in members if each.role == Role.OWNER and each.user.is_active}
    return [each.user for each in members if holders.get(each.user.username, set()) - present - {each.user.username}]


def _line_up_replacements(actor: Actor) -> None:
    """Release 0.1.0 served every replacement of a memory. Each now gives way to the one approved after it."""
    memories = Memory.objects.filter(project=actor.project)
    reviewed = memories.filter(supersedes__isnull=False, status__in=[MemoryStatus.APPROVED, MemoryStatus.SUPERSEDED])
    replaces = dict(reviewed.values_list("uid", "supersedes"))
    rivals: dict[UUID, list[UUID]] = defaultdict(list)  # by the memory that they descend from
    served = reviewed.filter(status=MemoryStatus.APPROVED).order_by("approved_at", "id")
    for uid in served.values_list("uid", flat=True):
        origin, passed = uid, set()
        while origin not in passed:
            passed.add(origin)
            origin = replaces.get(origin) or origin
        rivals[origin].append(uid)
    for line in (line for line in rivals.values() if len(line) > 1):
        changes = Changes(actor)
        # One chain, as today's approvals leave it, so that turning the last down brings back the one before.
        for pk in memories.filter(superseded_by__in=line[1:]).values_list("id", flat=True):
            changes.set_replacement(changes.load(memory=pk), line[0])
        for earlier, later in pairwise(line):
            changes.set_replacement(changes.load(uid=earlier), later)
        changes.save()
