"""Adding, changing and withdrawing notes, snippets and fixes. All of it passes the review gate."""

from collections.abc import Mapping, Sequence

from memory_site.lib.errors import Invalid
from memory_site.lib.types import Values
from projects.actor import Actor
from projects.gate import Outcome, Proposal, Shown, gate
from projects.models import Kind, Memory, MemoryStatus
from projects.models.content import Content, as_content, fingerprint
from projects.search.vectors import embed_rows, fill_vectors


def add_memories(*, actor: Actor, kind: str, items: Sequence[Values]) -> list[Outcome]:
    """Add memories. A reviewer's is approved at once; an agent's waits for a decision."""
    actor.must_write()
    proposals = []
    for item in items:
        memory = Memory(project=actor.project, kind=kind)
        given = proposed_content(actor, {name: item[name] for name in item if name != "created_at"}, memory)
        memory.take(given)
        sent_as = "" if given == item else fingerprint(kind, memory.content | as_content(item))
        proposals.append(Proposal(memory, given, item.get("created_at"), sent_as=sent_as))
    embed_rows([proposal.memory for proposal in proposals])
    return _propose(actor, proposals)


def change_memory(*, actor: Actor, memory: Memory, changes: Values, shown: Shown | None = None) -> Outcome:
    """Propose a change to a memory. Approved text keeps being served until a person approves the change."""
    actor.must_write()
    return _propose(actor, [Proposal(memory, proposed_content(actor, changes, memory), shown=shown)])[0]


def revoke_memories(
    *, actor: Actor, memories: Sequence[Memory], comment: str = "", shown: Mapping[int, Shown] | None = None
) -> None:
    """Stop serving the memories. From a page, `shown` has the state of each, by its id."""
    actor.must_review()
    with actor.project.writing():
        if shown is not None:
            for memory in memories:
                gate().must_be_as_shown(actor, memory, shown[memory.pk])
        gate().revoke(actor, memories, **actor.project.scrub({"comment": comment}))


def erase_memories(*, actor: Actor, ids: Sequence[int]) -> None:
    """Delete every revision's text for good. The log keeps only digests."""
    actor.must_own()
    with actor.project.writing():
        gate().erase(actor, Memory.objects.filter(pk__in=ids))


def proposed_content(actor: Actor, values: Values, memory: Memory) -> Content:
    """Return checked input as a revision holds it, with the id of what it supersedes turned into a uid."""
    if (replaced := values.get("supersedes")) is not None:
        reviewed = [MemoryStatus.APPROVED, MemoryStatus.SUPERSEDED]
        target = Memory.objects.filter(project=actor.project, pk=replaced, status__in=reviewed).first()
        if target is None or target == memory:
            raise Invalid(f"There is no other approved memory with the id {replaced}.", field="supersedes")
        # The replacement of a pinned note is pinned, unless it says otherwise.
        pinned = {"pinned": True} if target.pinned and memory.kind == Kind.NOTE else {}
        values = pinned | values | {"supersedes": target.uid}
    return actor.project.scrub(as_content(values))


def _propose(actor: Actor, proposals: Sequence[Proposal]) -> list[Outcome]:
    with actor.project.writing():
        outcomes = gate().propose(actor, proposals)
    fill_vectors(actor.project, [outcome.memory for outcome in outcomes])
    return outcomes
