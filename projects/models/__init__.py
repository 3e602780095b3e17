from projects.models.access import Key, Member, Role
from projects.models.builds import Build
from projects.models.content import Kind
from projects.models.conversations import Conversation, Message
from projects.models.memory import Category, Fix, Memory, MemoryStatus, Note, Snippet
from projects.models.project import Project, ReviewPolicy
from projects.models.receipts import ImportedRow, Receipt
from projects.models.reports import Report
from projects.models.searchable import Searchable
from projects.models.state import ClientState
from projects.models.tallies import Tally
from projects.models.workflows import NodeStatus, WorkflowNode

__all__ = [
    "Build",
    "Category",
    "ClientState",
    "Conversation",
    "Fix",
    "ImportedRow",
    "Key",
    "Kind",
    "Member",
    "Memory",
    "MemoryStatus",
    "Message",
    "NodeStatus",
    "Note",
    "Project",
    "Receipt",
    "Report",
    "ReviewPolicy",
    "Role",
    "Searchable",
    "Snippet",
    "Tally",
    "WorkflowNode",
]
