"""Who may use each route. A route that is missing here fails the test that walks them."""

ANYONE = "anyone"
SIGNED_IN = {"viewer", "reviewer", "owner", "outsider"}
MEMBERS = {"viewer", "reviewer", "owner"}
READERS = MEMBERS | {"agent"}
WRITERS = {"agent", "reviewer", "owner"}
REVIEWERS = {"reviewer", "owner"}
OWNERS = {"owner"}

DECISION = {"decision": "reject", "revision": 1}
FIX = {"error": "E", "original_code": "a", "fixed_code": "b"}
MESSAGE = {"conversation": "c", "role": "user", "content": "Hello"}
DOCUMENT = {"file_path": "a.Rmd", "chunks": [{"prompt": "Plot it."}]}
BUILD = {"model": "m", "tasks": 1, "passed": 1}
NODE = {"workflow": "w", "node": "n"}
# For each kind of learner record: a new one, a change to it, and who may make that change.
RECORDS = {
    "concept-states": ({"concept": "ratio", "add_struggle": "Slow."}, {"confidence": 1}, WRITERS),
    "episodes": ({"type": "insight", "content": "Saw it."}, {"content": "Missed it."}, REVIEWERS),
    "sessions": ({"session_id": "s1"}, {"duration": 5}, WRITERS),
    "threads": ({"topic": "t", "question": "Why?"}, {"status": "resolved"}, WRITERS),
    "definitions": ({"term": "t", "definition": "d"}, {"confidence": 1}, WRITERS),
    "connections": ({"concept_a": "a", "concept_b": "b", "relationship": "r"}, {"strength": 1}, WRITERS),
    "preferences": ({"preferred_pace": "slow"}, {"preferred_pace": "fast"}, WRITERS),
    "milestones": ({"type": "streak", "title": "t"}, {"title": "u"}, REVIEWERS),
    "costs": ({"agent_role": "tutor", "architecture": "a"}, {"latency_ms": 1}, REVIEWERS),
    "attempts": ({"concept": "share", "item": "q1", "correct": True}, {"correct": False}, REVIEWERS),
    "entries": (None, {"value": "Quick."}, REVIEWERS),
}

# Name: who may open it and who may post to it, the row that its id names, and a valid form.
PAGES = {
    "healthz": (ANYONE, None),
    "schema": (ANYONE, None),
    "api-docs": (ANYONE, None),
    "login": (ANYONE, None),
    "setup": (ANYONE, None),
    "invitation": (ANYONE, None),
    "logout": (None, SIGNED_IN),
    "home": (SIGNED_IN, None),
    "projects": (SIGNED_IN, SIGNED_IN),
    "password": (SIGNED_IN, SIGNED_IN),
    "all-queues": (SIGNED_IN, None),
    "queue": (MEMBERS, None),
    "chunk": (MEMBERS, None, "chunk"),
    "revision": (MEMBERS, None, "chunk"),
    "chunk-history": (MEMBERS, None, "chunk"),
    "decide": (None, REVIEWERS, "chunk", DECISION),
    "undo": (None, REVIEWERS, "undecided"),
    "chunk-erase": (None, OWNERS, "chunk"),
    "promote": (None, REVIEWERS, "chunk", {"kind": "snippet"}),
    "several": (REVIEWERS, REVIEWERS, None, {"decision": "reject", "seen": "999999:1"}),
    "key-work": (OWNERS, OWNERS, "key"),
    "files": (MEMBERS, None),
    "insights": (MEMBERS, None),
    "export": (MEMBERS, None),
    "audit": (MEMBERS, None),
    "audit-verify": (MEMBERS, None),
    "memories": (MEMBERS, None),
    "memory": (MEMBERS, None, "note"),
    "memory-add": (REVIEWERS, REVIEWERS),
    "memory-edit": (REVIEWERS, REVIEWERS, "note"),
    "memory-revoke": (None, REVIEWERS, "note"),
    "memory-erase": (None, OWNERS, "note"),
    "overview": (MEMBERS, None),
    "playground": (MEMBERS, None),
    "fix-lookup": (MEMBERS, MEMBERS),
    "markdown": (MEMBERS, None),
    "conversations": (MEMBERS, None),
    "transcript": (MEMBERS, None, "conversation"),
    "conversation-delete": (None, OWNERS, "conversation"),
    "builds": (MEMBERS, None),
    "workflows": (MEMBERS, None),
    "workflow-node": (MEMBERS, None, "node"),
    "workflow-delete": (None, OWNERS, "node"),
    "clear": (OWNERS, OWNERS),
    "unshare": (None, OWNERS),
    "mcp": (None, None),  # it takes a key: see tests/agents/test_mcp.py
    "connect": (OWNERS, OWNERS),
    "readyz": (ANYONE, None),
    "learners": (MEMBERS, REVIEWERS),
    "concepts": (MEMBERS, None),
    "concept-change": (None, REVIEWERS, "concept", {"label": "New"}),
    "gradebook": (REVIEWERS, REVIEWERS),
    "learner": (MEMBERS, None, "learner"),
    "learner-context": (MEMBERS, None, "learner"),
    "learner-manage": (REVIEWERS, REVIEWERS, "learner"),
    "learner-export": (MEMBERS, None, "learner"),
    "learner-erase": (None, OWNERS, "learner"),
    "records": (MEMBERS, None, "learner"),
    "record": (REVIEWERS, REVIEWERS, "episodes"),
    "record-delete": (None, REVIEWERS, "episodes"),
    "state-level": (None, REVIEWERS, "concept-states"),
    "members": (MEMBERS, OWNERS),
    "member-change": (None, OWNERS, "member", {"role": "reviewer"}),
    "member-remove": (None, OWNERS, "member"),
    "keys": (MEMBERS, MEMBERS),
    "key-revoke": (None, OWNERS, "key"),
    "settings": (OWNERS, OWNERS),
    "project-delete": (None, OWNERS, None, {"confirm": "fleet"}),
}


def _memory(path, row, body):
    return {
        f"GET {path}-list": (READERS,),
        f"POST {path}-list": (WRITERS, None, body),
        f"GET {path}-detail": (READERS, row),
        f"PATCH {path}-detail": (WRITERS, row, body),
        f"DELETE {path}-detail": (OWNERS, row),
        f"POST {path}-revoke": (REVIEWERS, row),
    }


def _history(path, row, body=None):
    posting = {f"POST {path}-list": (WRITERS, None, body)} if body else {}
    reading = {f"GET {path}-list": (READERS,), f"GET {path}-detail": (READERS, row)}
    return posting | reading | {f"DELETE {path}-detail": (OWNERS, row)}


def _records():
    for path, (new, change, correctors) in RECORDS.items():
        if new:
            yield f"POST {path}-list", (WRITERS, None, {"learner": "mira"} | new)
        yield f"GET {path}-list", (READERS,)
        yield f"GET {path}-detail", (READERS, path)
        yield f"PATCH {path}-detail", (correctors, path, change)
        yield f"DELETE {path}-detail", (REVIEWERS, path)


# Method and name: who may call it, the row that its id names, and a valid body or query.
API = {
    "GET project": (READERS,),
    "PATCH project": (OWNERS, None, {"name": "New"}),
    "GET search": (READERS, None, {"q": "x"}),
    "POST context": (READERS,),
    **_memory("notes", "note", {"text": "New."}),
    **_memory("snippets", "snippet", {"code": "new()"}),
    **_memory("fixes", "fix", FIX),
    "POST snippets-reports": (WRITERS, "snippet", {"worked": True}),
    "POST fixes-reports": (WRITERS, "fix", {"worked": True}),
    "POST fixes-match": (READERS, None, {"error": "E"}),
    "GET markdown": (READERS,),
    "GET stats": (READERS,),
    "POST clear": (OWNERS, None, {"confirm": "fleet"}),
    **_history("conversations", "conversation"),
    **_history("messages", "message", MESSAGE),
    **_history("builds", "build", BUILD),
    **_history("workflow-nodes", "node", NODE),
    "GET turns-list": (READERS, None, {"conversation": "c"}),
    "POST turns-list": (WRITERS, None, {"conversation": "c", "user": "Hi"}),
    "GET workflows-list": (READERS,),
    "GET workflows-resume": (READERS, None, {"workflow": "w"}),
    "GET state-list": (READERS,),
    "POST state-list": (WRITERS, None, {"key": "k", "value": 1}),
    "GET state-detail": ({"agent"}, "state"),
    "DELETE state-detail": ({"agent"}, "state"),
    **dict(_records()),
    **_history("learners", "learner", {"learner": "mira", "name": "Mira"}),
    "GET learners-export": (READERS, "learner"),
    "GET concepts-list": (READERS,),
    "GET concepts-detail": (READERS, "concept"),
    "PATCH concepts-detail": (REVIEWERS, "concept", {"label": "New"}),
    "POST concepts-merge": (REVIEWERS, "concept", {"into": "share"}),
    "GET episodes-search": (READERS, None, {"learner": "mira", "q": "x"}),
    "GET costs-totals": (READERS,),
    "GET predictions": (READERS, None, {"learner": "mira", "concept": "ratio"}),
    "POST learner-context": (READERS, None, {"learner": "mira"}),
    "GET members-list": (MEMBERS,),
    "POST members-list": (OWNERS, None, {"username": "new", "role": "viewer"}),
    "GET members-detail": (MEMBERS, "member"),
    "DELETE members-detail": (OWNERS, "member"),
    "GET keys-list": (MEMBERS,),
    "POST keys-list": (OWNERS, None, {"agent": "new"}),
    "GET keys-detail": (OWNERS, "key"),
    "DELETE keys-detail": (OWNERS, "key"),
    "GET chunks-list": (READERS,),
    "POST chunks-list": (WRITERS, None, {"key": "new", "response": "r"}),
    "GET chunks-detail": (READERS, "chunk"),
    "PATCH chunks-detail": (WRITERS, "chunk", {"output": "1"}),
    "DELETE chunks-detail": (OWNERS, "chunk"),
    "POST chunks-next": (REVIEWERS,),
    "POST chunks-undo": (REVIEWERS, "undecided"),
    "GET decisions": (MEMBERS, "chunk"),
    "POST decisions": (REVIEWERS, "chunk", DECISION),
    "GET revisions": (READERS, "chunk"),
    "GET chunk-events": (READERS, "chunk"),
    "POST chunk-events": (WRITERS, "chunk", {"action": "ran"}),
    "POST savebacks": (WRITERS, None, lambda rows: {"chunks": [rows["chunk"]], "source_path": "a"}),
    "POST chunks-promote": (REVIEWERS, "chunk", {"kind": "snippet"}),
    "GET comments": (READERS, "chunk"),
    "POST comments": (WRITERS, "chunk", {"comment": "Why?"}),
    "GET feedback": (READERS,),
    "POST bulk-decisions": (REVIEWERS, None, {"decision": "reject", "chunks": [{"id": 999999, "revision": 1}]}),
    "POST bulk-undo": (OWNERS, None, lambda rows: {"batch": rows["decision"]}),  # who made that decision
    "POST revocations": (OWNERS, None, lambda rows: {"key": rows["prefix"]}),
    "POST documents-check": (READERS, None, DOCUMENT),
    "POST documents-scan": (WRITERS, None, DOCUMENT),
    "GET insights": (MEMBERS,),
    "GET export": (MEMBERS,),
    "GET events-list": (READERS,),
    "GET audit": (MEMBERS,),
}


def make_rows(owner, agent):
    """One row of each kind that an address can name."""
    return {
        "chunk": (chunk := owner.decide(agent.submit())["id"]),
        "decision": owner.list(f"chunks/{chunk}/decisions/")[0]["id"],
        "undecided": agent.submit("undecided")["id"],
        "note": owner.note("A note.")["id"],
        "snippet": owner.post("snippets/", {"code": "x"})["id"],
        "fix": owner.post("fixes/", FIX)["id"],
        "message": agent.post("messages/", MESSAGE)["id"],
        "conversation": agent.list("conversations/")[0]["id"],
        "build": agent.post("builds/", BUILD)["id"],
        "node": agent.post("workflow-nodes/", NODE)["id"],
        "state": agent.post("state/", {"key": "k", "value": 1})["id"],
        **{path: agent.post(f"{path}/", {"learner": "mira"} | new)["id"] for path, (new, *_) in RECORDS.items() if new},
        "entries": agent.list("entries/")[0]["id"],
        "learner": agent.post("learners/", {"learner": "mira", "groups": ["7b"]})["id"],
        "concept": agent.list("concepts/")[0]["id"],
        "member": owner.post("members/", {"username": "spare", "role": "viewer"})["id"],
        "prefix": agent.actor.key.prefix,
        "key": owner.post("keys/", {"agent": "spare"})["id"],
    }
