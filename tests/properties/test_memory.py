from hypothesis import given
from hypothesis import strategies as st

from projects.models import Project
from tests.cast import Agent
from tests.properties.examples import TEXT, made_of, seeded, undone

WORDS = TEXT.filter(str.strip)


@seeded(30)
@given(st.lists(WORDS, min_size=1, max_size=8), st.integers(1, 600))
def test_context_never_exceeds_its_budget(project, owner, texts, budget):
    with undone():
        owner.post("notes/", [{"text": text, "pinned": True} for text in texts])
        assert len(owner.context(max_chars=budget)) <= budget


@seeded(30)
@given(st.sets(st.tuples(st.integers(0, 6), st.integers(0, 6))), st.permutations(range(7)), st.permutations("abcdefg"))
def test_resume_puts_each_node_after_what_it_needs(project, agent, edges, order, names):
    needs = {names[node]: [names[low] for low, high in edges if low < high == node] for node in order}
    with undone():
        agent.post("workflow-nodes/", [{"workflow": "w", "node": name, "dependencies": needs[name]} for name in needs])
        resumed = agent.get("workflows/resume/", workflow="w")["nodes"]
    assert sorted(resumed) == sorted(names)
    assert all(resumed.index(need) < resumed.index(name) for name in needs for need in needs[name])


@seeded(10)
@given(st.lists(WORDS, min_size=1, max_size=4))
def test_an_export_restores_to_the_same_content(project, owner, command, tmp_path, texts):
    with undone():
        for number, text in enumerate(texts):
            owner.note(text)
            owner.decide(owner.submit(str(number), response=text, artifact={text: [text]}), comment=text)
            owner.post("messages/", {"conversation": "c", "role": "user", "content": text})
        (tmp_path / "export").write_text(command("export_project", "fleet"), "utf-8")
        command("restore_project", tmp_path / "export", "--as", "copy")
        copy = Project.objects.get(slug="copy")
        assert copy.events.filter(hash=owner.list("events/")[-1]["hash"]).exists()
        for path, field in [("notes/", "text"), ("chunks/", "digest"), ("messages/", "content")]:
            restored = Agent(copy, "reader").list(path)
            assert [row[field] for row in restored] == [row[field] for row in owner.list(path)]


@seeded(150)
@given(
    made_of("Traceback (most recent call last):", "Error", " in ", ":", "\n", " ", "'", '"', "(", "at ", "x.py", "1")
)
def test_any_error_text_can_be_looked_up(agent, owner, text):
    owner.post("fixes/", {"error": "KeyError: 'x'", "original_code": "", "fixed_code": "y"})
    agent.post("fixes/match/", {"error": text}, expect=200 if text.strip() else 400)
