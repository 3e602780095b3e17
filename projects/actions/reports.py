from memory_site.lib.errors import Conflict
from projects.actor import Actor
from projects.gate import gate
from projects.models import Memory, Report

FAILURES_BEFORE_REVIEW = 3


def report_outcome(*, actor: Actor, memory_id: int, worked: bool, comment: str = "") -> None:
    """Count a report towards the ranking. Failures in a row put the memory before a reviewer again, still served."""
    actor.must_write()
    project = actor.project
    with project.writing():
        memory = Memory.objects.served(project).filter(project=project, pk=memory_id).first()
        if memory is None:
            raise Conflict("Only this project's own memory, while it is served, can be reported on.")
        Report.objects.create(
            memory=memory, reporter=actor.identity, worked=worked, **project.scrub({"comment": comment})
        )
        memory.worked, memory.failed = memory.worked + worked, memory.failed + (not worked)
        memory.failures_in_a_row = 0 if worked else memory.failures_in_a_row + 1
        memory.version = project.version
        memory.save(update_fields=["worked", "failed", "failures_in_a_row", "version"])
        if memory.failures_in_a_row >= FAILURES_BEFORE_REVIEW:
            gate().flag(actor, memory)
