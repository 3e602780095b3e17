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
