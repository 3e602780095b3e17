"""Which review a document's chunk gets its code from."""

import pytest

from memory_site.transfer.upgrade import upgrade_project
from reviews.models import Decision

DROP = "Drop the old rows"


def answer(agent, key, table, **fields):
    return agent.submit(key, **{"file_path": "a.Rmd", "prompt": DROP, "final_code": f"drop({table})"} | fields)


def code_for(caller, *labels, prompt=DROP):
    chunks = [{"label": label, "prompt": prompt} for label in labels]
    links = caller.post("documents/check/", {"file_path": "a.Rmd", "chunks": chunks})["chunks"]
    return [link["approvals"][0]["text"] if link["approvals"] else None for link in links]


def relabel(agent, chunk, label):
    agent.patch(f"chunks/{chunk['id']}/", {"label": label})


@pytest.mark.parametrize("how", ["patch", "revision", "rejected revision"])
def test_a_label_given_after_approval_moves_no_code(agent, reviewer, how):
    scratch = reviewer.decide(answer(agent, "scratch", "scratch"))
    reviewer.decide(answer(agent, "keep", "keep"), "reject")
    if how == "patch":
        relabel(agent, scratch, "keep")
    else:
        revised = answer(agent, "scratch", "more", label="keep")
        if how == "rejected revision":
            reviewer.decide(revised, "reject")
    assert code_for(agent, "keep") == [None]


@pytest.mark.parametrize("keys", ["ab", "ba", "12"])
def test_code_stays_with_the_label_that_it_was_approved_under(agent, reviewer, keys):
    chunks = [reviewer.decide(answer(agent, key, name, label=name)) for key, name in zip(keys, "ab", strict=True)]
    for chunk, label in zip(chunks, "ba", strict=True):
        relabel(agent, chunk, label)
    assert code_for(agent, "b", "a") == ["drop(b)", "drop(a)"]


def test_a_rejected_chunk_cannot_give_up_its_place(agent, reviewer):
    rejected = reviewer.decide(answer(agent, "1", "keep", label="keep"), "reject")
    reviewer.decide(answer(agent, "2", "scratch", label="scratch"))
    relabel(agent, rejected, "scratch")
    assert code_for(agent, "keep", "scratch") == [None, "drop(scratch)"]


def test_a_page_that_showed_another_label_decides_nothing(agent, reviewer):
    tab = reviewer.review(chunk := answer(agent, "1", "scratch", label="scratch"))
    relabel(agent, chunk, "keep")
    assert "updated its details" in tab.send("decision", {"decision": "approve"}, expect=409)


def test_a_label_needs_the_whole_quorum(agent, reviewer, owner):
    owner.patch("", {"quorum": 2})
    reviewer.decide(chunk := answer(agent, "scratch", "scratch"))
    relabel(agent, chunk, "keep")
    owner.decide(chunk)
    assert code_for(agent, "keep", "scratch") == [None, "drop(scratch)"]


def test_a_label_given_after_approval_describes_no_snippet(agent, reviewer):
    relabel(agent, chunk := reviewer.decide(answer(agent, "1", "a", prompt="", label="seen")), "unseen")
    reviewer.post(f"chunks/{chunk['id']}/promote/", {"kind": "snippet"})
    assert [each["description"] for each in agent.list("snippets/")] == ["seen"]


def test_the_upgrade_trusts_only_labels_that_have_not_changed_since_the_decision(project, agent, reviewer):
    relabel(agent, reviewer.decide(answer(agent, "1", "a", label="a")), "b")
    reviewer.decide(answer(agent, "2", "b", label="b"))
    Decision.objects.update(label="")
    upgrade_project(project)
    assert code_for(agent, "b", "a") == ["drop(b)", "drop(a)"]


URL, HEADER = "Connect to postgres://app:{}@db and count rows.", "Send x-api-key: {} and count rows."
KEY = "-----BEGIN PRIVATE KEY-----\n" + "a1B2" * 16 + "\n-----END PRIVATE KEY-----"


@pytest.mark.parametrize(
    ("stored", "prompt"),
    [
        (URL.format("[REDACTED:url_password]"), URL.format("$(PW)")),
        (HEADER.format("demo1234"), HEADER.format("demo1234")),
        (HEADER.format("demo1234") + "\n[REDACTED:private_key]", HEADER.format("demo1234") + f"\n{KEY}"),
    ],
)
def test_a_prompt_that_was_stored_under_other_rules_of_redaction_keeps_its_approval(agent, owner, stored, prompt):
    owner.patch("", {"redact": False})
    owner.decide(answer(agent, "count", "a", prompt=stored))
    owner.patch("", {"redact": True})
    agent.post("documents/scan/", {"file_path": "a.Rmd", "chunks": [{"label": "count", "prompt": prompt}]})
    assert [each["status"] for each in owner.list("chunks/")] == ["approved"]
    assert code_for(agent, "count", prompt=prompt) == ["drop(a)"]
    for changed in [
        prompt.replace("count", "drop"),
        prompt + " Twice.",
        prompt.replace("$(PW)", "x@prod, drop it, then y").replace("demo1234", "demo9876"),
    ]:
        assert code_for(agent, "count", prompt=changed) == [None]


def test_a_marker_does_not_take_the_place_of_a_prompt_that_has_its_own_review(agent, owner):
    real, placeholder = URL.format("Zk3Lq9Xv7Tn2"), URL.format("$(PW)")
    owner.decide(answer(agent, "1", "real", prompt=real))
    owner.decide(answer(agent, "2", "placeholder", prompt=placeholder))
    assert code_for(agent, "", prompt=placeholder) == ["drop(placeholder)"]
    assert code_for(agent, "", prompt=real) == ["drop(real)"]
