from projects.models.access import Key, Member, Role
from projects.models.memory import Category, Fix, Kind, Memory, MemoryStatus, Note, Snippet
from projects.models.project import Project, ReviewPolicy
from projects.models.searchable import Searchable

__all__ = [
    "Category",
    "Fix",
    "Key",
    "Kind",
    "Member",
    "Memory",
    "MemoryStatus",
    "Note",
    "Project",
    "ReviewPolicy",
    "Role",
    "Searchable",
    "Snippet",
]
