import pytest
from django.db import transaction

from memory_site.lib.search import cache
from projects.actions.projects import create_project
from projects.models import Memory
from tests.cast import Person

NOTES = [
    "The office closes early in Été.",
    "数据库连接超时",
    "Call readCsv for imports.",
    "The parser is written in C++.",
    "The driver is written in C.",
    "We don't deploy on Fridays.",
    "Invoices are paid within thirty days.",
]


@pytest.fixture
def notes(reviewer):
    reviewer.post("notes/", [{"text": text} for text in NOTES])


@pytest.mark.parametrize("query", ["a_b", "%", "C++", "don't", "utf-8 AND json", '"', "'", "text:*", "\\", "(a"])
def test_a_query_is_plain_text(notes, agent, query):
    assert agent.get("search/", q=query)["mode"] == "hybrid"


@pytest.mark.parametrize(
    ("query", "position"), [("été", 0), ("ete", 0), ("连接", 1), ("read csv", 2), ("read_csv", 2), ("C++", 3)]
)
def test_words_are_found_however_they_are_written(notes, agent, query, position):
    first = agent.get("search/", q=query)["results"][0]
    assert first["text"] == NOTES[position]
    assert first["why"]["words"] > 0


def test_meaning_is_found_without_a_shared_word(notes, agent):
    assert agent.found("billing deadline")[0] == NOTES[-1]


def test_kind_and_limit_narrow_the_results(notes, reviewer):
    reviewer.post("snippets/", {"code": "readCsv(path)"})
    assert reviewer.found("readCsv", kind="snippet") == ["readCsv(path)"]
    assert len(reviewer.found("readCsv written", kind="note,snippet", limit=3)) == 3


def test_unapproved_text_does_not_sway_the_ranking(notes, agent):
    before = agent.get("search/", q="parser written")["results"]
    agent.post("notes/", [{"text": f"parser parser {number}"} for number in range(20)])
    assert agent.get("search/", q="parser written")["results"] == before


def test_projects_with_similar_names_see_only_their_own(project):
    people = {slug: Person(create_project(slug=slug), "olga", "owner") for slug in ["a_b", "a-b", "a_b2"]}
    for slug, person in people.items():
        person.note(f"The secret of {slug}.")
    for slug, person in people.items():
        assert person.found("secret") == [f"The secret of {slug}."]


@pytest.mark.tampers
def test_a_stale_index_cannot_leak(notes, agent):
    assert agent.found("invoices")
    Memory.objects.update(status="rejected")
    assert agent.found("invoices") == []


def test_without_the_model_writes_succeed_and_search_says_it_is_by_keyword(reviewer, settings, tmp_path):
    settings.EMBEDDING_MODEL = str(tmp_path)
    reviewer.note("Invoices are paid within thirty days.")
    answer = reviewer.get("search/", q="invoices")
    assert (answer["mode"], len(answer["results"])) == ("keyword", 1)
    assert "keyword only" in reviewer.page("memory/", q="invoices")


def test_an_exact_identifier_wins_among_code_that_means_more_like_the_query(reviewer):
    similar = [f"def parse_date_{number}(text):\n    '''Parse a date from text.'''" for number in range(30)]
    reviewer.post("snippets/", [{"code": code} for code in [*similar, "rows = [toIsoStamp(x) for x in cells]"]])
    for query in ["toIsoStamp", "how do I parse a date from text with to_iso_stamp"]:
        assert "toIsoStamp" in reviewer.found(query)[0]


def test_indexes_are_evicted_and_rebuilt_within_the_memory_bound(project, settings):
    settings.INDEX_BYTES = 1
    people = [Person(create_project(slug=f"p{number}"), "olga", "owner") for number in range(5)]
    for person in people:
        person.note(f"In {person.project}.")
    assert [person.found("p0 p1 p2 p3 p4") for person in people * 2] == [[f"In p{number}."] for number in range(5)] * 2
    assert len(cache._loaded) <= 5


def test_a_proposal_that_is_rolled_back_does_not_hide_the_next_write(agent, owner):
    with transaction.atomic():
        agent.note("Lost to a full disk.")
        transaction.set_rollback(True)
    owner.note("Deploy on Tuesdays.")
    assert agent.found("deploy") == ["Deploy on Tuesdays."]


def test_erasing_a_note_leaves_the_rest_of_the_index_in_place(owner, django_assert_max_num_queries):
    notes = owner.post("notes/", [{"text": f"Rotate certificate {name}."} for name in ["alpha", "beta", "gamma"]])
    assert len(owner.found("certificate")) == 3
    owner.delete(f"notes/{notes[0]['id']}/")
    with django_assert_max_num_queries(10) as asked:
        assert len(owner.found("certificate alpha", limit=2)) == 2
    reads = [query["sql"] for query in asked if '"vector" AS' in query["sql"]]
    assert reads and all('"version" >' in sql for sql in reads)
