from projects.admin import access, history, memory

__all__ = ["access", "history", "memory"]
