"""What the memory pages and the admin say before a save, and after it."""

from django.contrib import messages
from django.template.loader import render_to_string

from memory_site.lib.render.hidden import has_hidden
from projects.actor import Actor
from projects.gate import gate
from projects.models import Memory, MemoryStatus

UNCHANGED = (messages.INFO, "Nothing was changed.")


def what_saving_does(memory: Memory) -> str:
    """Return HTML with all that saving would approve or set aside, and that the form's boxes cannot show."""
    review = gate().reviews(Actor.operator(memory.project), [memory])[memory.pk]
    context = {"memory": memory, "review": review, "preview": gate().preview(memory)}
    return render_to_string("memory/saving.html", context | {"has_hidden": has_hidden(memory.full_text)})


def what_follows(actor: Actor, done: str, memory: Memory) -> tuple[int, str]:
    """Return the level and text of the message for a save."""
    if gate().reviews(actor, [memory])[memory.pk].status == MemoryStatus.PENDING:
        return messages.INFO, f"{done} It waits in the queue until enough people have approved it."
    if memory.has_expired:
        return messages.WARNING, f"{done} Its expiry has passed, so agents are not given it."
    return messages.SUCCESS, f"{done} Agents can now recall this {memory.kind}."
