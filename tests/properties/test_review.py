from collections import defaultdict

from hypothesis import given
from hypothesis import strategies as st

from reviews.audit.verify import verify
from tests.properties.examples import seeded, undone

ACTIONS = ["change", "approve", "approve", "edit", "reject", "request_changes", "revoke", "undo"]


@seeded(40)
@given(st.integers(1, 2), st.lists(st.tuples(st.sampled_from(ACTIONS), st.integers(0, 1)), min_size=4, max_size=12))
def test_nothing_unapproved_is_ever_served(project, agent, other_agent, reviewer, owner, quorum, steps):
    with undone():
        owner.patch("", {"quorum": quorum})
        note = agent.note("Deploy with version 0.")
        chunk = f"chunks/{note['chunk']}/"
        for number, (action, who) in enumerate(steps, 1):
            person, text = [reviewer, owner][who], {"text": f"Deploy with version {number}."}
            seen = {"revision": owner.get(chunk)["revision"]}
            caller, method, path, body = {
                "change": (agent, "patch", f"notes/{note['id']}/", text),
                "edit": (person, "post", chunk + "decisions/", seen | {"decision": "approve", "edits": text}),
                "undo": (person, "post", chunk + "undo/", {}),
            }.get(action, (person, "post", chunk + "decisions/", seen | {"decision": action}))
            assert getattr(caller.client, method)(caller.base + path, body, "application/json").status_code < 500

            texts = {each["number"]: each["content"]["text"] for each in owner.list(chunk + "revisions/")}
            approvers = defaultdict(set)
            for each in owner.list(chunk + "decisions/"):
                if each["undone"]:
                    continue
                if each["decision"] in ("approve", "endorse"):
                    approvers[texts[each["revision"]]].add(each["reviewer"])
                elif each["decision"] == "revoke":
                    approvers.clear()
                else:
                    approvers.pop(texts[each["revision"]], None)
            served = other_agent.found("deploy") + [each["text"] for each in other_agent.list("notes/")]
            served += [each["content"]["text"] for each in other_agent.list("chunks/")]
            assert all(len(approvers[text]) >= quorum for text in served)
            if owner.get(chunk)["status"] == "approved":
                assert set(served) == {texts[owner.get(chunk)["revision"]]}
        assert verify(project).fault == ""
