import base64
import pickle
from itertools import permutations

from projects.models import WorkflowNode


def node(name, status="completed", after=(), workflow="w", **fields):
    return {"workflow": workflow, "node": name, "status": status, "dependencies": list(after), **fields}


def resume(caller, workflow="w"):
    return caller.get("workflows/resume/", workflow=workflow)


def test_a_failure_reruns_everything_after_it_in_any_stored_order(agent):
    chain = [("a", "failed", ""), ("b", "completed", "a"), ("c", "completed", "b"), ("d", "completed", "c")]
    for number, order in enumerate(permutations(chain)):
        for each in [*order, ("apart", "completed", "")]:
            agent.post("workflow-nodes/", node(*each, workflow=str(number)))
        assert resume(agent, str(number))["nodes"] == list("abcd")
    assert len(agent.list("workflows/", limit=5)) == 24


def test_a_running_node_resumes_and_names_may_have_commas(agent):
    agent.post("workflow-nodes/", [node("load, clean", "running"), node("plot", after=["load, clean", "gone"])])
    counts = {"pending": 0, "running": 1, "completed": 1, "failed": 0}
    assert resume(agent) == {"workflow": "w", "nodes": ["load, clean", "plot"], "missing": ["gone"], "counts": counts}
    agent.get("workflows/resume/", workflow="unknown", expect=404)


def test_a_cycle_is_refused_by_name(agent):
    agent.post("workflow-nodes/", [node("a", after="c"), node("b", after="a")])
    assert "a → b → c → a" in agent.post("workflow-nodes/", node("c", after="b"), expect=400)["detail"]
    agent.post("workflow-nodes/", node("d", after="d"), expect=400)
    assert WorkflowNode.objects.count() == 2


def test_fields_left_out_are_kept(agent):
    first = agent.post("workflow-nodes/", node("b", after="a", type="r", code="1 + 1", result=[0]), expect=201)
    again = agent.post("workflow-nodes/", {"workflow": "w", "node": "b", "status": "failed"}, expect=200)
    assert again == first | {"status": "failed", "updated_at": again["updated_at"]}


def test_a_binary_result_comes_back_byte_for_byte(agent, viewer):
    encoded = base64.b64encode(b"\0\xff" + pickle.dumps({"a": 1})).decode()
    agent.post("workflow-nodes/", node("a", result=1))
    pk = agent.post("workflow-nodes/", node("a", result_base64=encoded))["id"]
    assert agent.get(f"workflow-nodes/{pk}/").items() >= {"result": None, "result_base64": encoded}.items()
    assert "binary data" in viewer.page(f"workflows/nodes/{pk}/")
    agent.post("workflow-nodes/", node("a", result_base64="not base64!"), expect=400)


def test_the_page_draws_statuses_and_numbers_the_resume(agent, owner):
    rows = agent.post("workflow-nodes/", [node("a"), node("b", "failed", "a"), node("c", after="ab")])
    assert "1 failed" in owner.page("workflows/")
    page = owner.page("workflows/", name="w")
    assert (page.count("<path"), page.count('class="step"'), page.count('" class="failed"')) == (3, 2, 1)
    assert "No workflows yet" in owner.send(f"workflows/nodes/{rows[0]['id']}/delete/")
