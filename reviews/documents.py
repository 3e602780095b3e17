"""Linking a document's chunks to their reviews. The server never opens the path."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from operator import itemgetter
from typing import Any
from uuid import UUID

from memory_site.lib.answers import answer_in, as_prompt
from memory_site.lib.markers import is_redaction_of
from memory_site.lib.redaction import MARKER
from projects.actor import Actor
from reviews.models import OUTPUT, Chunk, Decision, Revision, Status, Verdict
from reviews.status import approved_label, approved_revisions

Item = dict[str, str]


@dataclass
class Review:
    chunk: Chunk
    revisions: dict[Any, Revision] = field(default_factory=dict)
    approvals: list[Revision] = field(default_factory=list)  # the newest first
    decisions: list[Decision] = field(default_factory=list)
    asks: dict[UUID, set[str]] = field(default_factory=dict)  # by revision, the document's prompts that it stands for

    def approvals_of(self, prompt: str) -> list[Revision]:
        return [revision for revision in self.approvals if prompt in self.asks[revision.pk]]

    def usable_for(self, item: Item) -> list[Revision]:
        """When the last approval is taken away, an earlier one stands only in a file that holds it already."""
        approvals = self.approvals_of(item["prompt"])
        asked = {pk: each for pk, each in self.revisions.items() if item["prompt"] in self.asks[pk]}
        ever = [
            each.revision_id for each in self.decisions if each.verdict == Verdict.APPROVE and each.revision_id in asked
        ]
        if not approvals or approvals[0].pk == ever[-1]:
            return approvals
        held = next((each.number for each in asked.values() if each.digest == item["digest"]), 0)
        return [each for each in approvals if each.number <= held]

    def label_for(self, prompt: str | None = None) -> str:
        """Return the label that a reviewer saw with the answer to a prompt. Nobody reviews a later one."""
        if approvals := (self.approvals_of(prompt) if prompt else []) or self.approvals:
            return approved_label(self.decisions, approvals[0].pk)
        return self.decisions[-1].label if self.decisions else self.chunk.label

    def prompts(self) -> set[str]:
        return set().union(*self.asks.values())

    def now_asks(self, prompt: str) -> bool:
        return prompt in self.asks[self.chunk.latest_id]


def check_document(*, actor: Actor, file_path: str, chunks: list[Item]) -> list[dict[str, Any]]:
    items = as_stored(actor, chunks)
    links = link(reviews_of(actor, file_path, items), file_path, items)
    return [_as_answer(actor, review, item) for review, item in zip(links, items, strict=True)]


def as_stored(actor: Actor, chunks: list[Item]) -> list[Item]:
    """Return the items with each `prompt` as the file has it, and as it would be `stored` today."""
    items = []
    for item in chunks:
        prompt = as_prompt(item["prompt"])
        scrubbed = actor.project.scrub({"label": "", "digest": ""} | item | {"prompt": prompt})
        items.append(scrubbed | {"prompt": prompt, "stored": scrubbed["prompt"]})
    return items


def _asked(revision: Revision) -> str:
    return as_prompt(revision.content["prompt"])


def _stands_for(asked: str, items: list[Item]) -> set[str]:
    """Return the prompts that could have been stored as this one, under any release's rules of redaction."""
    if MARKER not in asked:
        return {asked}
    return {item["prompt"] for item in items if asked == item["stored"] or is_redaction_of(asked, item["prompt"])}


def reviews_of(actor: Actor, path: str, items: list[Item]) -> list[Review]:
    """Those of this path, of the same path in some checkout, and of saved code that has moved here."""
    outputs = Chunk.objects.filter(project=actor.project)
    known = outputs.filter(has_absolute_path=True).values_list("file_path", flat=True).distinct()
    paths = [each for each in known if each.replace("\\", "/").endswith(f"/{path}")]
    saved = Revision.objects.filter(digest__in=[item["digest"] for item in items if item["digest"]])
    moved = list(saved.values_list("chunk", flat=True))
    chunks = [*outputs.filter(file_path__in=[path, *paths]), *outputs.filter(pk__in=moved)]
    reviews = {chunk.pk: Review(chunk) for chunk in sorted(chunks, key=lambda chunk: chunk.pk) if chunk.kind == OUTPUT}
    for revision in Revision.objects.filter(chunk__in=reviews).defer("folded"):
        reviews[revision.chunk_id].revisions[revision.pk] = revision
        reviews[revision.chunk_id].asks[revision.pk] = _stands_for(_asked(revision), items)
    for decision in Decision.objects.filter(chunk__in=reviews, undone=False).order_by("seq"):
        reviews[decision.chunk_id].decisions.append(decision)
    for review in reviews.values():
        review.approvals = [review.revisions[pk] for pk in reversed(approved_revisions(review.decisions))]
    # Of two that fit, the one with more work behind it, and then the nearer path.
    return sorted(
        reviews.values(),
        key=lambda each: (
            not each.decisions,
            not each.decisions and each.chunk.status == Status.DRAFT,
            len(each.chunk.file_path),
        ),
    )


def link(reviews: list[Review], path: str, items: list[Item]) -> list[Review | None]:
    """The surest signs come first, and position is never one, so moving a chunk changes nothing."""
    links: list[Review | None] = [None] * len(items)
    taken: set[int] = set()
    paths = {path}

    def link_by(signs_of: Callable[[Review], Any], sign_of: Callable[[Item], Any]) -> None:
        by_sign = defaultdict(list)
        for review in reviews:
            for sign in signs_of(review):
                by_sign[sign].append(review)
        for position, item in enumerate(items):
            free = (review for review in by_sign[sign_of(item)] if review.chunk.pk not in taken)
            if links[position] is None and (found := next(free, None)):
                links[position] = found
                taken.add(found.chunk.pk)
                if found.chunk.has_absolute_path:
                    paths.add(found.chunk.file_path)

    def names(review: Review, prompt: str | None = None) -> set[str]:
        return {review.label_for(prompt), review.chunk.key} - {""}

    def decided_as(review: Review) -> list[tuple[str, str]]:
        prompts = review.prompts() if review.decisions else set()
        return [(review.label_for(prompt) or review.chunk.key, prompt) for prompt in prompts]

    def saved_as(review: Review) -> list[tuple[str, str]]:
        return [(each.digest, prompt) for pk, each in review.revisions.items() for prompt in review.asks[pk]]

    link_by(saved_as, itemgetter("digest", "prompt"))
    # A reviewer is shown the label rather than the key, so the label comes first.
    link_by(decided_as, itemgetter("label", "prompt"))
    link_by(
        lambda review: [(name, prompt) for prompt in review.prompts() for name in names(review, prompt)],
        itemgetter("label", "prompt"),
    )
    # A label alone counts only in a file that is known to be this one.
    link_by(lambda review: names(review) if review.chunk.file_path in paths else [], itemgetter("label"))
    link_by(lambda review: set(map(_asked, review.revisions.values())), itemgetter("stored"))
    link_by(Review.prompts, itemgetter("prompt"))
    # A copy of saved code shares the review of its original.
    taken.clear()
    link_by(saved_as, itemgetter("digest", "prompt"))
    return links


def _as_answer(actor: Actor, review: Review | None, item: Item) -> dict[str, Any]:
    if review is None:
        return {"id": None, "status": "unregistered", "approved_another_prompt": False, "approvals": []}
    chunk, approvals = review.chunk, review.usable_for(item)
    status = chunk.status if review.now_asks(item["prompt"]) else "unregistered"
    if item["digest"] and any(decision.verdict == Verdict.REVOKE for decision in review.decisions):
        status = Status.REVOKED
    return {
        "id": chunk.pk if not actor.is_agent or chunk.approved_id or chunk.status == Status.DRAFT else None,
        "status": Status.APPROVED if approvals else status,
        "approved_another_prompt": any(item["prompt"] not in review.asks[each.pk] for each in review.approvals),
        "approvals": [
            {"revision": each.number, "digest": each.digest, **asdict(answer_in(each.content))} for each in approvals
        ],
    }
