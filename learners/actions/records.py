"""Storing, correcting and deleting what is known of learners."""

from collections.abc import Sequence

from django.db import IntegrityError, transaction

from learners.kinds import Batch, RecordKind, must_be_allowed_to_change
from learners.models import Attempt, ConceptState, Episode, Learner, Record, Session
from learners.roster import enrol, known_concepts, open_concepts, visible_records
from learners.tracker import retrace_states
from memory_site.lib.bulk import save_all
from memory_site.lib.errors import Conflict, Invalid, NotFound
from memory_site.lib.types import Values
from projects.actions.history import erase_rows
from projects.actor import Actor
from projects.search.vectors import embed_rows, fill_vectors


def store_records(
    *, actor: Actor, kind: RecordKind, items: Sequence[Values], award: bool = True
) -> list[tuple[Record, bool]]:
    """Add each item, or update the record with its identity. Return each record, and whether it is new."""
    actor.must_write()
    project, items = actor.project, [actor.project.scrub(item) for item in items]
    blanks = [kind.model(project=project) for _ in items]
    if kind.model is Episode:
        for blank, item in zip(blanks, items, strict=True):
            blank.content, blank.context = item["content"], item.get("context", "")
        embed_rows(blanks)
    with project.writing():
        batch, results = Batch(actor), []
        learners = enrol(actor, [item["learner"] for item in items])
        _resolve_concepts(actor, kind, items)
        stored = _stored(kind, list(learners.values()), items)
        for blank, item in zip(blanks, items, strict=True):
            learner = learners[item.pop("learner")]
            identity = (learner.pk, *(item[name] for name in kind.identity or []))
            row = blank if kind.identity is None else stored.setdefault(identity, blank)
            row.learner = learner
            kind.apply(batch, row, item)
            results.append((row, row is blank))
            learner.last_active = max(filter(None, [learner.last_active, getattr(row, "timestamp", batch.now)]))
        if not award:
            batch.awards.clear()
        _save(batch, [row for row, _ in results])
    return results


def change_record(*, actor: Actor, kind: RecordKind, pk: int, changes: Values) -> Record:
    must_be_allowed_to_change(actor, kind, changes)
    for name in changes.keys() & ({"learner", "concept"} if kind.model in (ConceptState, Attempt) else {"learner"}):
        raise Invalid("This cannot be changed. Delete the record and add it again.", field=name)
    with actor.project.writing():
        row = visible_records(actor, kind.model).filter(pk=pk).first()
        if row is None:
            raise NotFound()
        kind.apply(batch := Batch(actor), row, actor.project.scrub(changes))
        # Stating a level is the teacher's own opinion, and corrects nothing.
        row.corrected |= actor.identity.startswith("user:") and bool(changes.keys() - {"level"})
        try:
            with transaction.atomic():
                _save(batch, [row])
        except IntegrityError:
            raise Conflict("The learner has another such record already.") from None
        if kind.model is Attempt:
            _retrace(actor, row)
    if kind.model is Episode:
        fill_vectors(actor.project, [row])
    return row


def delete_record(*, actor: Actor, kind: RecordKind, pk: int) -> None:
    """Delete a record. A concept's state goes with the answers behind it."""
    actor.must_review()
    with actor.project.writing():
        rows = visible_records(actor, kind.model).filter(pk=pk)
        if (row := rows.first()) is None:
            raise NotFound()
        if kind.model is ConceptState:
            erase_rows(actor, Attempt.objects.filter(learner=row.learner, concept=row.concept))
            actor.project.note_deletion()
        erase_rows(actor, rows)
        if kind.model is Attempt:
            _retrace(actor, row)
        if kind.model is Session:
            _note_last_session(row.learner)
            row.learner.save()


def _resolve_concepts(actor: Actor, kind: RecordKind, items: Sequence[Values]) -> None:
    if kind.model is ConceptState:
        concepts = open_concepts(actor.project, [item["concept"] for item in items])
        for item in items:
            concept = item["concept"] = concepts[item["concept"]]
            # Every learner shares this label, so a key that is limited to one may not set it.
            if item.get("label") and not (concept.label or actor.learner):
                concept.label = item["label"]
                concept.save(update_fields=["label"])
        return
    ends = [(item, name) for item in items for name in ("concept_a", "concept_b") if name in item]
    known = known_concepts(actor.project, [item[name] for item, name in ends]) if ends else {}
    for item, name in ends:
        item[name] = known[item[name]].key if item[name] in known else item[name]


def _stored(kind: RecordKind, learners: list[Learner], items: Sequence[Values]) -> dict[tuple[object, ...], Record]:
    if kind.identity is None:
        return {}
    lookups = {f"{name}__in": {item[name] for item in items} for name in kind.identity}
    rows = kind.with_concepts(kind.model.objects.filter(learner__in=learners, **lookups))
    return {(row.learner_id, *(getattr(row, name) for name in kind.identity)): row for row in rows}


def _save(batch: Batch, rows: list[Record]) -> None:
    save_all(rows)
    learners = list({row.learner for row in rows})
    for learner in learners if rows and isinstance(rows[0], Session) else []:
        _note_last_session(learner)
    for others in (batch.entries, batch.awards, learners):
        save_all(others)


def _note_last_session(learner: Learner) -> None:
    last = (
        Session.objects.filter(learner=learner).order_by("timestamp", "id").values_list("session_id", flat=True).last()
    )
    learner.last_session = last or ""


def _retrace(actor: Actor, attempt: Attempt) -> None:
    retrace_states(actor.project, ConceptState.objects.filter(learner=attempt.learner_id, concept=attempt.concept_id))
    actor.project.note_deletion()  # which tells a rebuild in progress to start again
