"""Registering a document's prompts for review."""

from itertools import count
from typing import Any

from memory_site.lib.digests import sha256
from projects.actor import Actor
from reviews.actions.submit import submit_chunks
from reviews.documents import Item, as_stored, check_document, link, reviews_of


def scan_document(*, actor: Actor, file_path: str, chunks: list[Item]) -> list[dict[str, Any]]:
    """Make a draft of each prompt with no review. An approved one is left alone, whichever branch came last."""
    actor.must_write()
    items = as_stored(actor, chunks)
    with actor.project.writing():
        reviews = reviews_of(actor, file_path, items)
        keys = {review.chunk.key for review in reviews if review.chunk.file_path == file_path}
        drafts = []
        for review, item in zip(link(reviews, file_path, items), items, strict=True):
            if review is None or (review.chunk.file_path != file_path and item["prompt"] not in review.prompts()):
                name = item["label"][:190] or f"prompt-{sha256(item['stored'])[:12]}"
                names = (f"{name}-{number}" if number > 1 else name for number in count(1))
                keys.add(key := next(name for name in names if name not in keys))
                drafts.append({"file_path": file_path, "key": key, "label": item["label"], "prompt": item["prompt"]})
            elif not review.now_asks(item["prompt"]) and not review.usable_for(item):
                drafts.append({"file_path": review.chunk.file_path, "key": review.chunk.key, "prompt": item["prompt"]})
        submit_chunks(actor=actor, items=drafts)
    return check_document(actor=actor, file_path=file_path, chunks=chunks)
