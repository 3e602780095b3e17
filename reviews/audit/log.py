"""Appends to a project's audit chain."""

from collections import defaultdict
from collections.abc import Mapping
from datetime import datetime

from django.utils import timezone

from memory_site.lib.digests import canonical, canonical_time, new_salt, sha256
from memory_site.lib.types import JSON
from projects.actor import Actor
from reviews.models import Chunk, Event, EventDetail, Feedback, Revision, Submission
from reviews.models.feedback import FEEDBACK_ACTIONS


class Log:
    """Collects events and saves them together."""

    def __init__(self, actor: Actor) -> None:
        self.actor = actor
        self.now: datetime = actor.backdated_to or timezone.now()
        self._events: list[Event] = []
        self._details: list[EventDetail] = []
        self._to_tell: list[tuple[Event, Chunk]] = []

    def append(
        self,
        action: str,
        chunk: Chunk | None = None,
        *,
        revision: Revision | None = None,
        detail: object = None,
        data: Mapping[str, object] | None = None,
    ) -> Event:
        """Append an event. Users' text goes in `detail`, which is erased with the chunk; `data` stays for ever."""
        actor, project = self.actor, self.actor.project
        project.assert_locked()
        project.event_count += 1
        event = Event(
            project_id=project.pk, seq=project.event_count, action=action, actor=actor.identity, created_at=self.now
        )
        facts: dict[str, object] = {
            "chain": str(project.chain_id),
            "seq": event.seq,
            "at": canonical_time(self.now),
            "action": action,
            "actor": actor.identity,
            "role": str(actor.role),
        }
        if actor.key:
            facts["key"] = actor.key.prefix
        if data:
            facts["data"] = data
        if chunk:
            revision = revision or chunk.latest
            event.subject = chunk.uid
            facts |= {"subject": str(chunk.uid), "kind": str(chunk.kind), "state": chunk.state}
            facts |= {"revision": revision.number, "digest": revision.digest}
            if action in FEEDBACK_ACTIONS:
                self._to_tell.append((event, chunk))
            if detail is not None:
                row = EventDetail(event=event, chunk=chunk, salt=new_salt(), text=canonical(detail))
                facts["detail"] = sha256(row.salt + row.text)
                self._details.append(row)
        event.record = canonical(facts)
        event.hash = project.event_hash = sha256(project.event_hash + event.record)
        self._events.append(event)
        return event

    def save(self) -> None:
        if self._events:
            Event.objects.bulk_create(self._events)
            EventDetail.objects.bulk_create(self._details)
            Feedback.objects.bulk_create(self._feedback())
            self.actor.project.save(update_fields=["event_count", "event_hash"])

    def _feedback(self) -> list[Feedback]:
        if not self._to_tell:
            return []
        sent = Submission.objects.filter(chunk__in={chunk.pk for _, chunk in self._to_tell})
        submitters = defaultdict(set)
        for pk, submitter in sent.values_list("chunk", "submitter"):
            submitters[pk].add(submitter)
        return [
            Feedback(project_id=event.project_id, submitter=submitter, seq=event.seq, event=event, chunk=chunk)
            for event, chunk in self._to_tell
            for submitter in sorted(submitters[chunk.pk] - {event.actor})
        ]


def append_event(actor: Actor, action: str, data: dict[str, JSON]) -> None:
    log = Log(actor)
    log.append(action, data=data)
    log.save()
