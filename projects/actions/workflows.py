from collections.abc import Sequence

from django.utils import timezone

from memory_site.lib import limits
from memory_site.lib.bulk import save_all
from memory_site.lib.errors import Invalid
from memory_site.lib.types import Values
from projects.actor import Actor
from projects.models import WorkflowNode
from projects.workflows import Workflow


def store_nodes(*, actor: Actor, items: Sequence[Values]) -> list[tuple[WorkflowNode, bool]]:
    """Upsert on workflow and node, keeping fields that are left out. Return each node, and whether it is new."""
    actor.must_write()
    project, results, reshaped = actor.project, [], set()
    with project.writing():
        stored = project.workflow_nodes.filter(
            workflow__in={item["workflow"] for item in items}, node__in={item["node"] for item in items}
        )
        nodes = {(node.workflow, node.node): node for node in stored}
        for item in map(project.scrub, items):
            created = (item["workflow"], item["node"]) not in nodes
            node = nodes.setdefault((item["workflow"], item["node"]), WorkflowNode(project=project))
            if created or item.get("dependencies", node.dependencies) != node.dependencies:
                reshaped.add(item["workflow"])
            if "result" in item or "result_bytes" in item:
                node.result = node.result_bytes = None
            for name, value in (item | {"updated_at": item.get("updated_at") or timezone.now()}).items():
                setattr(node, name, value)
            results.append((node, created))
        save_all([node for node, _ in results])
        for name in reshaped:
            if len(Workflow.load(project, name).in_order) > limits.MAX_WORKFLOW_NODES:
                raise Invalid(f"A workflow may have up to {limits.MAX_WORKFLOW_NODES:,} nodes.", field="workflow")
    return results
