import re

import pytest

from learners.forms import record_form
from learners.kinds import RECORD_KINDS
from tests.learners.test_attempts import answers
from tests.learners.test_privacy import fill


def as_posted(form):
    values = {field.name: field.field.widget.format_value(field.value()) for field in form}
    values |= {field.name: field.value() for field in form if field.widget_type in ("select", "checkbox")}
    return {name: value for name, value in values.items() if value not in (None, False)}


def test_the_heat_map_shows_a_group_and_who_needs_attention(agent, reviewer):
    agent.post("attempts/", answers("00000") + answers("11111", "teo") + answers("0000", "ines"))
    for learner in ["mira", "teo"]:
        reviewer.send("learners/", {"learner": learner, "name": learner.title(), "groups": "7b"})
    page = reviewer.page("learners/", group="7b")
    assert re.findall(r'<td class="level (\w+)"', page) == ["exposed", "mastered"]
    assert re.findall(r"<strong>(\w+)</strong> <span class=\"muted\">stuck on ratio", page) == ["Mira"]


def test_the_learner_page_has_every_part_with_charts_in_words(agent, viewer):
    page = viewer.page(f"learners/{fill(agent, 'mira')}/")
    expected = ["1 of 1 right", "after 60 days", "Struggle: Slow.", "mira was upset.", "<strong>a</strong> r", "Why?"]
    expected += ["<strong>t</strong>: d", "Pace: slow", "First connection", "1 call,"]
    assert [text for text in expected if text not in page] == []


@pytest.mark.parametrize("name", RECORD_KINDS)
def test_a_teacher_can_open_save_and_delete_any_record(agent, reviewer, name):
    learner, kind = fill(agent, "mira"), RECORD_KINDS[name]
    row = kind.model.objects.first()
    path, before = f"learners/records/{name}/{row.pk}/", agent.get(f"{name}/{row.pk}/")
    assert path in reviewer.page(f"learners/{learner}/records/{name}/")
    assert "Nothing was changed." in reviewer.send(path, as_posted(record_form(kind)(instance=row)))
    after = agent.get(f"{name}/{row.pk}/")
    assert {field for field in before if before[field] != after[field]} <= {"updated_at", "last_touched"}
    reviewer.send(path + "delete/")
    agent.get(f"{name}/{row.pk}/", expect=404)


def test_a_teacher_corrects_text_and_states_a_level(agent, reviewer):
    fill(agent, "mira")
    episode, state = RECORD_KINDS["episodes"].model.objects.first(), agent.list("concept-states/")[0]
    form = as_posted(record_form(RECORD_KINDS["episodes"])(instance=episode))
    form |= {"content": "Guessed it.", "concepts": "a\r\nb"}
    assert "Corrected." in reviewer.send(f"learners/records/episodes/{episode.pk}/", form)
    reviewer.send(f"learners/levels/{state['id']}/", {"level": "proficient"})
    assert agent.list("episodes/")[0].items() >= {"content": "Guessed it.", "concepts": ["a", "b"]}.items()
    after = agent.get(f"concept-states/{state['id']}/")
    assert (after["level"], after["stated_by"], after["last_engaged"]) == ("proficient", "rui", state["last_engaged"])


@pytest.mark.parametrize(
    ("field", "theirs", "mine", "listed", "stored"),
    [("label", "Means", "", "concepts/", "label"), ("level", "proficient", "exposed", "concept-states/", "level")],
)
def test_a_stale_page_does_not_revert_a_colleague(agent, reviewer, owner, field, theirs, mine, listed, stored):
    learner = fill(agent, "mira")
    path = "learners/concepts/" if field == "label" else f"learners/{learner}/"
    tab = reviewer.open(path)
    owner.open(path).send(field, {field: theirs})
    tab = tab.send(field, {field: mine}, expect=None)
    assert f"Someone else changed it to “{theirs}”" in tab and theirs in [row[stored] for row in agent.list(listed)]
    tab.send(field, {field: mine})
    assert theirs not in [row[stored] for row in agent.list(listed)]
