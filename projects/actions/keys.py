import secrets
from datetime import datetime

from django.utils import timezone
from django.utils.crypto import salted_hmac

from memory_site.lib.api.serializers import validated
from memory_site.lib.digests import sha256
from memory_site.lib.errors import Conflict, Forbidden, Invalid
from projects.actor import Actor
from projects.audit import record_event
from projects.inputs import NewKeySerializer
from projects.models import Key
from projects.roster import roster

PREFIX_LENGTH = 12


def create_key(
    *,
    actor: Actor,
    agent: str | None = None,
    username: str | None = None,
    learner: str = "",
    expires_at: datetime | None = None,
    seed: str = "",
) -> tuple[Key, str]:
    """Return a key for an agent or else for a member, and its secret, which is stored nowhere.

    The same request with the same unguessable `seed` gives the same key, so reloading a page makes no second one.
    """
    actor.must_be_person()
    if expires_at and expires_at <= timezone.now():
        raise Invalid("This is in the past.", field="expires_at")
    request = repr([seed or secrets.token_hex(), actor.project.chain_id, agent, username, learner, expires_at])
    secret = "msk_" + salted_hmac("projects.key", request, algorithm="sha256").hexdigest()[:48]
    key = Key(project=actor.project, prefix=secret[:PREFIX_LENGTH], digest=sha256(secret), expires_at=expires_at)
    key.made_by = actor.identity
    with actor.project.writing():
        if made := Key.objects.filter(digest=key.digest).first():
            if made.status != "active":
                raise Conflict(f"The key that this form made is {made.status}. Open the page again to make another.")
            return made, secret
        if agent is not None:
            actor.must_own()
            key.agent = validated(NewKeySerializer, {"agent": agent, "learner": learner})["agent"]
            key.learner = learner
            roster().enrol(actor, [learner] if learner else [])
        elif learner:
            raise Invalid("Only an agent's key can be limited to a learner.", field="learner")
        else:
            username = username or actor.name
            if username != actor.name and not actor.is_operator:
                raise Forbidden("A member's key decides in their name, so only they can make one.")
            key.member = actor.project.members.filter(user__username__iexact=username).first()
            if key.member is None:
                raise Invalid(f"{username} is not a member of {actor.project}.")
        key.save()
        record_event(actor, "key.created", key=key.prefix, holder=key.holder)
    return key, secret


def revoke_key(*, actor: Actor, key: Key) -> None:
    if key.member is None or Actor.of_member(key.member).identity != actor.identity:
        actor.must_own()
    with actor.project.writing():
        if Key.objects.filter(pk=key.pk, revoked_at=None).update(revoked_at=timezone.now()):
            record_event(actor, "key.revoked", key=key.prefix, holder=key.holder)
