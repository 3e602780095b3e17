"""The order in which a workflow's nodes can run."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter
from typing import Self

from django.db.models import Count, Max, Q
from django.utils.functional import cached_property

from memory_site.lib.api.paging import page_of_names
from memory_site.lib.errors import Invalid, NotFound
from memory_site.lib.types import Values
from projects.models import NodeStatus, Project, WorkflowNode


@dataclass
class Workflow:
    name: str
    nodes: Sequence[WorkflowNode]  # in the order they were first stored

    @classmethod
    def load(cls, project: Project, name: str) -> Self:
        stored = project.workflow_nodes.filter(workflow=name).defer("code", "result", "result_bytes")
        nodes = sorted(stored, key=lambda node: node.pk)  # asked to sort, SQLite reads every workflow
        if not nodes:
            raise NotFound(f"There is no workflow {name!r}.")
        return cls(name, nodes)

    @cached_property
    def in_order(self) -> list[WorkflowNode]:
        """Return every node after its dependencies, and otherwise in the order stored."""
        position = {node.node: number for number, node in enumerate(self.nodes)}
        sorter = TopologicalSorter(
            {node.node: [name for name in node.dependencies if name in position] for node in self.nodes}
        )
        try:
            sorter.prepare()
        except CycleError as error:
            cycle = " → ".join(error.args[1][:20])
            raise Invalid(f"This would make a cycle in {self.name!r}: {cycle}", field="dependencies") from None
        ordered: list[WorkflowNode] = []
        ready: list[int] = []
        while sorter.is_active():
            for name in sorter.get_ready():
                heapq.heappush(ready, position[name])
            ordered.append(self.nodes[heapq.heappop(ready)])
            sorter.done(ordered[-1].node)
        return ordered

    @cached_property
    def to_run(self) -> list[str]:
        """Return the nodes that have not completed, and all that depend on them."""
        names: dict[str, None] = {}
        for node in self.in_order:
            if node.status != NodeStatus.COMPLETED or any(name in names for name in node.dependencies):
                names[node.node] = None
        return list(names)

    @property
    def missing(self) -> list[str]:
        """Return the dependencies that were never stored."""
        return sorted({name for node in self.nodes for name in node.dependencies} - {node.node for node in self.nodes})

    @property
    def counts(self) -> dict[str, int]:
        return dict.fromkeys(NodeStatus.values, 0) | Counter(str(node.status) for node in self.nodes)

    @property
    def layers(self) -> list[list[WorkflowNode]]:
        """Group the nodes in layers, each node one layer past its furthest dependency."""
        depth: dict[str, int] = {}
        layers = defaultdict(list)
        for node in self.in_order:
            depth[node.node] = 1 + max((depth.get(name, -1) for name in node.dependencies), default=-1)
            layers[depth[node.node]].append(node)
        return [layers[number] for number in range(len(layers))]


def page_of_workflows(project: Project, after: str | None, limit: int) -> tuple[list[Values], str | None]:
    """Return workflows by name with their counts, and the cursor of the next page."""
    names, cursor = page_of_names(project.workflow_nodes.all(), "workflow", limit=limit, cursor=after)
    counts = {status: Count("id", filter=Q(status=status)) for status in NodeStatus.values}
    nodes = project.workflow_nodes.filter(workflow__in=names).values("workflow")
    return list(nodes.annotate(nodes=Count("id"), changed_at=Max("updated_at"), **counts).order_by("workflow")), cursor
