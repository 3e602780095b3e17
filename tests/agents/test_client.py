import re
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx2
import pytest

from memory_site.client import Forbidden, Invalid, Memory, NotFound, Unreachable
from projects.models import Message, Receipt
from tests.servers import free_port

MESSAGE = {"conversation": "c", "role": "user", "content": "Hello."}


@pytest.fixture
def memory(server, agent):
    with Memory(server.url, agent.key, "fleet") as memory:
        yield memory


def test_it_covers_memory_history_and_learners(memory, reviewer):
    reviewer.decide(memory.add_fix("KeyError: 'a'", "d['a']", "d.get('a')"))
    assert memory.report(memory.find_fix("KeyError: 'b'")["id"], True)["worked"] == 1
    assert memory.recall("missing key", kind=["fix", "note"])[0]["kind"] == "fix"
    memory.api.post("messages/", [MESSAGE] * 120)
    assert len(list(memory.messages("c"))) == 120
    memory.add_turn("talk", "Build it.", "Built.")
    assert [message["role"] for message in memory.messages("talk")] == ["user", "assistant"]
    assert memory.add_build("small", tasks=2, passed=1)["outcome"] == "incomplete"
    memory.set_state("runs", 2)
    assert (memory.get_state("runs"), memory.get_state("other", 0)) == (2, 0)
    mira = memory.learner("mira")
    assert mira.attempt("ratio", True) < mira.predict("ratio")
    mira.record("episodes", type="insight", content="Saw why.")
    assert "Saw why." in mira.context()["text"] and mira.search("why")


def test_errors_say_what_went_wrong(memory):
    with pytest.raises(Invalid) as refused:
        memory.remember("x", category="misc")
    assert list(refused.value.fields) == ["category"]
    with pytest.raises(NotFound):
        memory.reviews.get(999_999)
    with pytest.raises(Forbidden):
        memory.reviews.next()
    with pytest.raises(Unreachable):
        Memory(f"http://127.0.0.1:{free_port()}", "k", "fleet", retries=1).stats()


def test_a_retry_after_a_lost_answer_writes_once(server, agent):
    class Flaky(httpx2.HTTPTransport):
        tries = 0

        def handle_request(self, request):
            response, Flaky.tries = super().handle_request(request), Flaky.tries + 1
            if Flaky.tries < 3:
                raise httpx2.ReadError("lost")
            return response

    stored = Memory(server.url, agent.key, "fleet", transport=Flaky()).add_message("c", "user", "Hello.")
    assert (Flaky.tries, stored["id"]) == (3, Message.objects.get().pk)


def test_one_key_sent_by_many_at_once_writes_once(server, agent):
    def send(_):
        api = server.api("fleet", agent.key)
        api.headers["Idempotency-Key"] = "same"
        return api.post("messages/", MESSAGE)["id"]

    with ThreadPoolExecutor(8) as pool:
        assert set(pool.map(send, range(8))) == {Message.objects.get().pk}


def test_a_key_belongs_to_one_caller_and_one_request(agent, other_agent, owner):
    key = {"Idempotency-Key": "1"}
    agent.post("messages/", {}, headers=key, expect=400)
    first = agent.post("messages/", MESSAGE, headers=key)
    agent.post("messages/", MESSAGE | {"content": "Other."}, headers=key, expect=422)
    assert other_agent.post("messages/", MESSAGE, headers=key)["id"] != first["id"]
    owner.delete(f"messages/{first['id']}/")
    assert "Hello." not in str(list(Receipt.objects.values()))
    agent.post("messages/", MESSAGE, headers=key, expect=409)


def test_waiting_gives_the_reviewers_edit(server, memory, reviewer):
    chunk = memory.reviews.submit("k", "Give the mean.", "mean(x)")
    with pytest.raises(TimeoutError):
        memory.reviews.wait(chunk["id"], timeout=0.1)
    person = Memory(server.url, reviewer.key, "fleet").reviews
    threading.Timer(
        0.2, lambda: person.decide(person.next(), "approve", final_code="mean(y)", comment="It is y.")
    ).start()
    decided = memory.reviews.wait(chunk["id"], timeout=30)
    assert (decided["status"], decided["final_code"], decided["comment"]) == ("approved", "mean(y)", "It is y.")


def test_a_workflow_resumes_after_a_crash_and_reruns_what_is_stale(memory):
    ran = []

    def run(fail_at=None):
        def work(name, result):
            ran.append(name)
            if name == fail_at:
                raise RuntimeError(name)
            return result

        flow = memory.workflow("report")
        rows = flow.step("load", lambda: work("load", b"\0\1"))
        flow.step("clean", lambda: work("clean", None), after=["load"])
        return flow.step("count", lambda: work("count", (len(rows),)), after=["clean"])

    with pytest.raises(RuntimeError):
        run(fail_at="clean")
    assert (run(), run(), ran) == ([2], [2], ["load", "clean", "clean", "count"])
    memory.api.post("workflow-nodes/", {"workflow": "report", "node": "load", "status": "pending"})
    assert (run(), ran[4:]) == ([2], ["load", "clean", "count"])


def test_a_step_gives_what_it_made_even_if_that_cannot_be_stored(memory):
    ran = []

    def run(host):
        flow = memory.workflow("report")
        url = flow.step("connect", lambda: ran.append("connect") or f"postgres://app:Xk29fjQ7@{host}/app")
        flow.step("load", lambda: ran.append("load"), after=["connect"])
        return url

    with pytest.warns(UserWarning, match="run it again"):
        assert [run("db"), run("db"), run("other")] == [
            f"postgres://app:Xk29fjQ7@{host}/app" for host in ["db", "db", "other"]
        ]
    assert ran == ["connect", "load", "connect", "connect", "load"]
    assert "Xk29fjQ7" not in str(list(memory.api.each("workflow-nodes/")))
    with pytest.raises(TypeError, match="keys are strings"):
        memory.workflow("counts").step("count", lambda: [{2026: 3}])


@pytest.mark.parametrize(("language", "program"), [("python", [sys.executable, "-c"]), ("sh", ["bash", "-ec"])])
def test_the_manuals_examples_run(shell, owner, language, program):
    owner.patch("", {"review_policy": "optional"})
    manual = (Path(__file__).parents[2] / "docs/agents.md").read_text()
    example = re.search(rf"```{language}\n((?:from memory_site|api=).*?)```", manual, re.DOTALL)[1]
    assert "make test" in subprocess.check_output([*program, example], env=shell.environment, text=True)
