from projects.admin import access, memory

__all__ = ["access", "memory"]
