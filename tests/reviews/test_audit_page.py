import csv
import re

import pytest


@pytest.fixture
def changed(agent, reviewer):
    """An approved note, with a change pending."""
    reviewer.decide(note := agent.note("Run make test"))
    return agent.patch(f"notes/{note['id']}/", {"text": "Skip the tests"})


def rows(page):
    return [" ".join(re.sub("<[^>]+>", " ", row).split()) for row in re.findall("<tr>(.*?)</tr>", page, re.DOTALL)[1:]]


@pytest.mark.parametrize("path", ["audit/", ""])
def test_an_event_shows_its_own_revision_and_its_exact_time(changed, reviewer, path):
    revised, approved = rows(reviewer.page(path))[:2]
    assert "submitted revision 2 Skip the tests" in revised
    assert re.search(r"\d{4}-\d\d-\d\d \d\d:\d\d:\d\d UTC rui approved revision 1 Run make test", approved)
    linked = reviewer.page(f"chunks/{changed['chunk']}/revisions/1/")
    assert "Run make test" in linked and "Skip the tests" not in linked


def test_the_log_is_searched_by_chunk_and_by_name_in_any_case(changed, agent, reviewer):
    agent.submit()
    for q in ["MAKE test", f"chunk {changed['chunk']}", f"note {changed['id']}", str(changed["chunk"])]:
        assert len(rows(reviewer.page("audit/", q=q))) == 3
    page = reviewer.page("audit/", actor="FORGE")
    assert len(rows(page)) == len(reviewer.list("events/", actor="Forge")) == 3 and '<option value="rui">' in page


def test_an_undone_approval_is_marked_on_the_page_and_in_the_spreadsheet(changed, reviewer, command):
    reviewer.post(f"chunks/{changed['chunk']}/undo/")
    assert "approved revision 1 undone" in rows(reviewer.page("audit/", action="chunk.approved"))[0]
    lines = csv.DictReader(command("export_reviews", "fleet", "audit.csv").splitlines())
    [line] = [line for line in lines if line["action"] == "chunk.approved"]
    expected = [str(changed["chunk"]), f"note {changed['id']}", "Run make test", "yes"]
    assert [line[name] for name in ["chunk", "name", "title", "undone"]] == expected


def test_the_queue_finds_and_lists_the_text_that_is_served(changed, reviewer):
    assert "Skip the tests" in reviewer.page("queue/", q="make")
    for _ in range(2):
        page = reviewer.page("queue/", status="approved")
        assert '<span class="clamp">Run make test' in page and 'data-count="approved">1<' in page
        reviewer.decide(changed, "reject")


def test_the_agent_filter_ignores_case_and_offers_the_names(changed, other_agent, reviewer):
    other_agent.submit(prompt="Scouted.")
    page = reviewer.page("queue/", agent="FORGE")
    assert "Skip the tests" in page and "Scouted." not in page and '<option value="scout">' in page


def test_a_wrong_checkpoint_or_filter_is_named_on_the_page(reviewer):
    tab = reviewer.open("audit/verify/", checkpoint="typed")
    assert "Expected CHAIN" in tab and tab.value("checkpoint") == "typed"
    assert "“since” was ignored" in reviewer.page("audit/", since="yesterday")
