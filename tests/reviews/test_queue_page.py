import re

from reviews.models import Chunk
from tests.cast import Agent, Person


def open_chunk(page):
    found = re.search(r'data-chunk="(\d+)"', page)
    return found and int(found[1])


def test_a_decision_moves_on_and_goes_round_to_what_was_skipped(agent, reviewer):
    first, second, third = (agent.submit(key)["id"] for key in "abc")
    approve = {"decision": "approve", "revision": 1}
    assert open_chunk(reviewer.page("queue/")) == first
    assert open_chunk(reviewer.send(f"chunks/{second}/decide/", approve)) == third
    assert open_chunk(reviewer.send(f"chunks/{third}/decide/", approve)) == first
    assert "All caught up" in reviewer.send(f"chunks/{first}/decide/", approve)
    assert open_chunk(reviewer.send(f"chunks/{first}/undo/")) == first


def test_the_detail_shows_everything_about_a_chunk(agent, reviewer):
    reviewer.decide(agent.submit(response="one"))
    agent.submit(response="two")
    artifact = {"transcript": [{"role": "user", "content": "Asked"}, "Odd"], "retries": 3, "model": "tiny"}
    agent.submit(response="**three**\n```r\nif (x) 1\n```", final_code="if (y) 2", error="Oops", artifact=artifact)
    page = reviewer.page("queue/")
    expected = ["Give the mean.", "<strong>three</strong>", "**three**", '<span class="t-keyword">if</span>', "Oops"]
    expected += ["Asked", "Odd", "Retries (1)", "tiny", "revision 2 (the previous)", "revision 1 (approved)"]
    assert [text for text in expected if text not in page] == []


def test_filters_are_kept_through_a_decision(agent, reviewer):
    first, _, third = (agent.submit(key, file_path=path)["id"] for key, path in ["ax", "by", "cx"])
    page = reviewer.send(f"chunks/{first}/decide/?file_path=x", {"decision": "reject", "revision": 1})
    assert open_chunk(page) == third
    assert 'data-count="pending">1<' in page


def test_the_list_follows_the_open_chunk_past_fifty(agent, reviewer):
    chunks = agent.post(
        "chunks/", [{"key": str(number), "prompt": f"#{number};", "response": "r"} for number in range(60)]
    )
    assert "#49;" in reviewer.page("queue/") and "#50;" not in reviewer.page("queue/")
    page = reviewer.page("queue/", chunk=chunks[55]["id"])
    assert "#59;" in page and "#0;" not in page and "Back to the start" in page


def test_the_queue_across_projects_has_mine_and_no_others(agent, reviewer, outsider):
    mine = agent.submit(prompt="First project.")
    theirs = Agent(outsider.project, "bot").submit(prompt="Second project.")
    assert "Second project." not in reviewer.page("/queue/", chunk=theirs["id"])
    Person(outsider.project, "rui", "viewer")
    page = reviewer.send(f"chunks/{mine['id']}/decide/?scope=all", {"decision": "approve", "revision": 1})
    assert open_chunk(page) == theirs["id"]
    assert 'value="approve"' not in page


def test_an_edit_changes_only_what_was_typed(agent, reviewer):
    snippet = agent.post("snippets/", {"code": "a\r\nb", "tags": ["x,y"], "expires_at": "2999-01-01T00:00:00.5Z"})
    form = {"decision": "approve", "revision": 1, "edit-code": "a\r\nb", "edit-tags": "x,y"}
    form |= {"edit-expires_at": "2999-01-01T00:00:00", "edit-description": "Two\r\nlines"}
    reviewer.send(f"chunks/{snippet['chunk']}/decide/?edit=1", form)
    edited = agent.get(f"snippets/{snippet['id']}/")
    assert edited["description"] == "Two\nlines"
    assert [edited[name] for name in ["code", "tags", "expires_at"]] == ["a\r\nb", ["x,y"], snippet["expires_at"]]


def test_a_refused_edit_is_shown_again(agent, reviewer):
    note = agent.note("Short.")
    form = {"decision": "approve", "revision": 1, "edit-text": "Typed.", "edit-category": "pattern"}
    page = reviewer.send(f"chunks/{note['chunk']}/decide/?edit=1", form | {"edit-supersedes": 999999}, expect=400)
    assert "Typed." in page and "no other approved memory" in page
    assert Chunk.objects.get().status == "pending"


def test_the_page_takes_the_same_queries_for_any_number_of_chunks(agent, reviewer, django_assert_max_num_queries):
    agent.post("chunks/", [{"key": str(number), "response": "r"} for number in range(60)])
    reviewer.page("queue/")
    with django_assert_max_num_queries(14):
        reviewer.page("queue/")
