"""The sidebar: the waiting count and the project switcher."""

import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from projects.actions.projects import create_project
from reviews.ordering import count_waiting
from tests.cast import Agent, Person


def title(page):
    return re.search("<title>(.*?)</title>", page)[1]


def badge(page):
    return re.search(r"data-waiting-count[^>]*>(\d+)<", page)[1]


def choices(page):
    return re.findall('href="(/p/[^"]+)"', re.search('id="switcher".*?</div>', page, re.DOTALL)[0])


def test_every_page_counts_what_waits_whatever_the_filters(agent, reviewer):
    assert title(reviewer.page("queue/")) == "Queue · Memory Site"
    reviewer.decide(agent.submit("done"))
    agent.submit("draft", response="")
    agent.submit("first"), agent.note("Use UTC.")
    for path, query in [("queue/", {"kind": "note"}), ("queue/", {"status": "approved"}), ("memory/", {})]:
        page = reviewer.page(path, **query)
        assert (title(page)[:4], badge(page)) == ("(2) ", "2")
    assert title(reviewer.page("/projects/")) == "Projects · Memory Site"


def test_the_count_leaves_out_what_waits_only_for_others(agent, owner, reviewer):
    owner.patch("", {"quorum": 2})
    reviewer.decide(agent.submit("first"))
    agent.submit("second")
    for person, count in [(reviewer, "1"), (owner, "2")]:
        assert f'data-count="pending">{count}<' in person.page("queue/")
        assert badge(person.page("queue/")) == badge(person.page("keys/")) == count


def test_all_queues_counts_the_readers_projects_and_no_others(agent, reviewer, outsider):
    Person(second := create_project(slug="second"), "rui", "viewer")
    for each in [agent, Agent(second, "forge"), Agent(outsider.project, "forge")]:
        each.submit()
    page = reviewer.page("/queue/")
    assert (title(page), badge(page)) == ("(2) All queues · Memory Site", "2")
    assert choices(page) == ["/p/fleet/queue/", "/p/second/queue/"]


def test_the_count_reads_only_the_tallies(agent, reviewer):
    agent.submit()
    with CaptureQueriesContext(connection) as queries:
        assert count_waiting([reviewer.actor]) == 1
    assert [re.search(r'FROM "(\w+)"', query["sql"])[1] for query in queries] == ["projects_tally"]


@pytest.mark.parametrize(
    ("path", "there"),
    [
        ("", ""),
        ("insights/", "insights/"),
        ("history/builds/", "history/builds/"),
        ("memory/{id}/edit/", "memory/"),
        ("chunks/{chunk}/revisions/1/", "queue/"),
        ("queue/several/", "queue/"),
        ("keys/connect/", "keys/"),
        ("settings/clear/", ""),
    ],
)
def test_the_switcher_leads_to_the_nearest_page_that_the_reader_may_open(owner, path, there):
    Person(create_project(slug="second"), "olga", "viewer")
    page = owner.page(path.format(**owner.note("Use UTC.")))
    assert choices(page)[1] == f"/p/second/{there}"
    for address in choices(page):
        owner.page(address)
