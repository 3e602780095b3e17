"""How each action reads to a person."""

from reviews.models import Event

PHRASES = {
    "chunk.submitted": "submitted revision {revision}",
    "chunk.revised": "submitted revision {revision}",
    "chunk.edited": "edited it, making revision {revision}",
    "chunk.approved": "approved revision {revision}",
    "chunk.endorsed": "approved revision {revision}, which needs more approvals",
    "chunk.commented": "commented",
    "chunk.rejected": "rejected revision {revision}",
    "chunk.changes_requested": "asked for changes to revision {revision}",
    "chunk.revoked": "revoked it",
    "chunk.flagged": "reported it failing again, which asks for a new review",
    "history.deleted": "deleted {count} {kind}",
    "learner.erased": "erased a learner",
    "learner.concepts_merged": "merged two concepts",
    "project.cleared": "cleared the project",
    "chunk.imported": "brought it in from another store",
    "chunk.undone": "undid the decision on revision {revision}",
    "chunk.updated": "updated its details",
    "chunk.executed": "reported a run of revision {revision}",
    "chunk.artifact_stored": "stored the artifact of revision {revision}",
    "chunk.erased": "erased it",
    "memory.superseded": "replaced it with a newer memory",
    "memory.reinstated": "brought it back into use",
    "project.created": "created the project",
    "project.changed": "changed the settings",
    "share.started": "let the project {reader} read this one's approved memory",
    "share.ended": "ended the share with the project {reader}",
    "member.added": "added {member} as {role}",
    "member.changed": "made {member} {role}",
    "member.removed": "removed {member}",
    "invitation.cancelled": "cancelled the invitation of {member}, which a former owner could have copied",
    "key.created": "created the key {key}… for {holder}",
    "key.revoked": "revoked the key {key}… of {holder}",
}
FAMILIES = {"imported": "found “{}” in its history", "custom": "noted “{}”", "saveback": "recorded saveback: {}"}


def describe(event: Event) -> str:
    family, _, name = event.action.partition(".")
    if family in FAMILIES:
        return FAMILIES[family].format(name)
    data = event.facts.get("data", {})
    phrase = PHRASES.get(event.action, event.action).format_map({"revision": event.facts.get("revision"), **data})
    if family == "project" and data:
        phrase += " (" + ", ".join(f"{name.replace('_', ' ')}: {value}" for name, value in data.items()) + ")"
    return phrase
