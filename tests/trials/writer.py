"""A client that writes a mix of things and remembers what the server acknowledged."""

import uuid

from tests.benchmarks import texts


class Writer:
    def __init__(self):
        self.notes, self.approved, self.revoked, self.messages, self.attempts = {}, set(), set(), set(), set()

    def round(self, owner, agent):
        name = uuid.uuid4().hex
        batch = [{"text": f"{text} {name}x{at}"} for at, text in enumerate(texts.notes(3, name))]
        notes = agent.post("notes/", batch)
        self.notes |= {note["id"]: note["text"] for note in notes}
        for note in notes[:2]:
            owner.post(f"chunks/{note['chunk']}/decisions/", {"decision": "approve", "revision": 1})
        self.approved.add(notes[0]["id"])
        owner.post(f"notes/{notes[1]['id']}/revoke/")
        self.revoked.add(notes[1]["id"])
        agent.get("search/", q=batch[0]["text"])
        self.messages.add(agent.post("messages/", {"conversation": name[0], "role": "user", "content": name})["id"])
        self.attempts.add(agent.post("attempts/", {"learner": name[:2], "concept": name[2], "correct": True})["id"])
        agent.post("context/", {"query": batch[2]["text"]})

    def check(self, owner):
        """Nothing acknowledged is lost, no batch is partial, the log verifies, and search agrees."""
        statuses = ["approved", "pending", "revoked"]
        notes = {note["id"]: note for status in statuses for note in every(owner, "notes/", status=status)}
        assert {pk: notes[pk]["text"] for pk in self.notes} == self.notes
        assert len(notes) % 3 == 0
        assert all(notes[pk]["status"] == "approved" for pk in self.approved)
        assert all(notes[pk]["status"] == "revoked" for pk in self.revoked)
        assert self.messages <= {row["id"] for row in every(owner, "messages/")}
        assert self.attempts <= {row["id"] for row in every(owner, "attempts/")}
        assert owner.get("audit/")["ok"]
        for note in list(notes.values())[:: len(notes) // 1000 * 3 + 1]:
            found = [hit["id"] for hit in owner.get("search/", q=note["text"], kind="note")["results"]]
            assert (note["id"] in found) == (note["status"] == "approved"), note
        return len(self.notes) + len(self.approved) + len(self.revoked) + len(self.messages) + len(self.attempts)


def every(api, path, **query):
    while True:
        page = api.get(path, limit=1000, **query)
        yield from page["results"]
        if not page["next"]:
            return
        query["cursor"] = page["results"][-1]["id"]
