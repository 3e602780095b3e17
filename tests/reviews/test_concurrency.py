"""Real clients against a real server with two worker processes."""

from concurrent.futures import ThreadPoolExecutor

from reviews.models import Chunk, Decision
from tests.cast import Person


def at_once(work, callers):
    with ThreadPoolExecutor(len(callers)) as pool:
        return list(pool.map(work, callers))


def test_reviewers_asking_at_once_get_different_chunks(server, project, agent):
    agent.post("chunks/", [{"key": str(number), "response": "r"} for number in range(40)])

    def drain(person):
        api, seen = server.api("fleet", person.key), []
        while chunk := api.post("chunks/next/"):
            seen.append(chunk["id"])
            api.post(f"chunks/{chunk['id']}/decisions/", {"decision": "approve", "revision": 1})
        return seen

    drained = at_once(drain, [Person(project, f"reviewer{number}", "reviewer") for number in range(4)])
    assert sorted(pk for seen in drained for pk in seen) == sorted(Chunk.objects.values_list("id", flat=True))


def test_eight_clients_saving_one_note_make_one_review(server, agent):
    answers = at_once(
        lambda key: server.api("fleet", key).request("POST", "notes/", {"text": "Once."}), [agent.key] * 8
    )
    assert sorted(status for status, _ in answers) == [200] * 7 + [201]
    assert {answer["chunk"] for _, answer in answers} == {Chunk.objects.get().pk}


def test_one_decision_sent_by_eight_clients_is_one_decision(server, agent, reviewer):
    path, body = f"chunks/{agent.submit()['id']}/decisions/", {"decision": "approve", "revision": 1}
    at_once(lambda key: server.api("fleet", key).post(path, body), [reviewer.key] * 8)
    assert Decision.objects.count() == 1


def test_a_withdrawn_memory_is_gone_from_every_worker_at_once(server, owner):
    clients = [server.api("fleet", owner.key) for _ in range(12)]
    withdrawals = [
        lambda note: owner.decide(note, "reject"),
        lambda note: owner.post(f"notes/{note['id']}/revoke/"),
        lambda note: owner.delete(f"notes/{note['id']}/"),
    ]
    for number, withdraw in enumerate(withdrawals):
        note = owner.note(f"Rotate certificate {number} yearly.")
        assert {len(api.get("search/", q="certificate")["results"]) for api in clients} == {1}
        withdraw(note)
        assert {len(api.get("search/", q="certificate")["results"]) for api in clients} == {0}
        assert {api.post("context/", {"query": "certificate"})["text"] for api in clients} == {""}


def test_one_person_racing_themselves_does_not_make_a_quorum(server, agent, reviewer, owner):
    owner.patch("", {"quorum": 2})
    path, body = f"chunks/{agent.submit()['id']}/decisions/", {"decision": "approve", "revision": 1}
    for person, status, decisions in [(reviewer, "pending", 1), (owner, "approved", 2)]:
        at_once(lambda key: server.api("fleet", key).post(path, body), [person.key] * 8)
        assert (Chunk.objects.get().status, Decision.objects.count()) == (status, decisions)
