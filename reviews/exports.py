"""Decisions as training data, and the audit log as a spreadsheet."""

import csv
import io
import json
from collections.abc import Iterator
from itertools import islice

from django.http import FileResponse

from memory_site.lib.answers import CODE, answer_in, fence_for
from memory_site.lib.database import spooled
from memory_site.lib.errors import NotFound
from projects.actor import Actor
from projects.models import Project
from reviews.audit.entries import entries
from reviews.models import OUTPUT, Chunk, Event, Revision, Verdict

BATCH_SIZE = 500
_COLUMNS = ["seq", "at", "action", "actor", "role", "key", "subject", "kind", "revision", "digest", "data"]


def chat(project: Project) -> Iterator[str]:
    for _, approved in _approved(project):
        yield _line({"messages": _turn("user", approved.content["prompt"]) + _turn("assistant", _reply(approved))})


def pairs(project: Project) -> Iterator[str]:
    """Pair the approved answer against each answer to the same prompt that was turned down or edited."""
    for chunk, approved in _approved(project, "revisions", "decisions", revision_count__gt=1):
        prompt, chosen = approved.content["prompt"], _reply(approved)
        decisions = [decision for decision in chunk.decisions.all() if not decision.undone]
        revisions = {revision.number: revision for revision in chunk.revisions.all()}
        worse = [
            revisions[decision.seen]
            for decision in sorted(decisions, key=lambda decision: decision.seq)
            if decision.verdict in (Verdict.REJECT, Verdict.REQUEST_CHANGES)
            or decision.revision_id != revisions[decision.seen].pk
        ]
        for reply in dict.fromkeys(_reply(each) for each in worse if each.content["prompt"] == prompt):
            if reply and reply != chosen:
                answers = {"chosen": _turn("assistant", chosen), "rejected": _turn("assistant", reply)}
                yield _line({"prompt": _turn("user", prompt), **answers})


def audit(project: Project) -> Iterator[str]:
    # Without the mark, Excel misreads UTF-8.
    yield "\ufeff" + _row([*_COLUMNS, "detail", "hash", "chunk", "name", "title", "undone"])
    events = Event.objects.filter(project=project).select_related("detail").order_by("seq").iterator()
    while batch := list(islice(events, BATCH_SIZE)):
        for entry in entries(project, batch):
            event, chunk, payload = entry.event, entry.chunk, entry.event.payload
            detail = payload["comment"] if isinstance(payload, dict) and [*payload] == ["comment"] else payload
            about = [chunk and chunk.pk, chunk and chunk.name, entry.title, "yes" if entry.is_undone else ""]
            yield _row([*(event.facts.get(name) for name in _COLUMNS), detail, event.hash, *about])


EXPORTS = {"chat.jsonl": chat, "pairs.jsonl": pairs, "audit.csv": audit}


def download(actor: Actor, name: str) -> FileResponse:
    actor.must_be_person()
    if name not in EXPORTS:
        raise NotFound(f"The exports are {', '.join(EXPORTS)}.")
    kind = "text/csv" if name.endswith(".csv") else "application/jsonl"
    file, filename = spooled(EXPORTS[name](actor.project)), f"{actor.project.slug}-{name}"
    return FileResponse(file, as_attachment=True, filename=filename, content_type=f"{kind}; charset=utf-8")


def _approved(project: Project, *related: str, **lookups: object) -> Iterator[tuple[Chunk, Revision]]:
    chunks = Chunk.objects.filter(project=project, kind=OUTPUT, approved__isnull=False, **lookups)
    for chunk in chunks.select_related("approved").prefetch_related(*related).order_by("id").iterator(BATCH_SIZE):
        if chunk.approved and chunk.approved.content["prompt"].strip():
            yield chunk, chunk.approved


def _reply(revision: Revision) -> str:
    """Return the answer to train on. A response whose code was replaced would teach the code that was turned down."""
    response, code = revision.content["response"], revision.content["final_code"].strip("\n")
    own = answer_in({"response": response, "final_code": ""})
    if not code.strip() or (own.form == CODE and own.text == code):
        return response
    return f"{fence_for(code)}{own.language}\n{code}\n{fence_for(code)}"


def _turn(role: str, content: str) -> list[dict[str, str]]:
    return [{"role": role, "content": content}]


def _line(value: object) -> str:
    return json.dumps(value) + "\n"


def _row(values: list[object]) -> str:
    texts = ["" if each is None else each if isinstance(each, str) else json.dumps(each) for each in values]
    line = io.StringIO()
    # A spreadsheet runs a cell that starts like a formula, and shows one that starts with an apostrophe.
    cells = ["'" + text if text.lstrip().startswith(tuple("=+-@＝＋－＠")) else text for text in texts]
    csv.writer(line, quoting=csv.QUOTE_ALL).writerow(cells)
    return line.getvalue()
