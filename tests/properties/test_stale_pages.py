"""Two reviewers keep tabs open while an agent revises. Nothing is served that its approver was not shown."""

from hypothesis import given
from hypothesis import strategies as st

from reviews.audit.verify import verify
from reviews.models import Decision
from tests.properties.examples import seeded, undone

STEPS = ["revise", "revise", "open", "open to edit", "open the memory", "open several"]
STEPS += ["approve", "approve", "approve", "reject", "undo"]
FIELDS = ["description", "code"]


class Desk:
    """A reviewer with one tab."""

    def __init__(self, person, snippet):
        self.person, self.snippet = person, snippet
        self.open("open")

    def open(self, how):
        self.how = how
        if how == "open the memory":
            self.show(self.person.open(f"memory/{self.snippet['id']}/edit/"))
        elif how == "open several":
            self.show(self.person.open("queue/several/", status="all"))
        else:
            self.show(self.person.review(self.snippet, status="all", **{"edit": 1} if how == "open to edit" else {}))

    def show(self, tab):
        self.tab, self.decisions = tab, active_decisions()

    def press(self, decision, mark):
        """Send the tab's form. Gives the words that were before the reviewer, or that they typed."""
        prefix = {"open to edit": "edit-", "open the memory": ""}.get(self.how)
        if prefix is None:
            shown = self.tab.text
            typed = {"decision": decision} | ({"seen": self.tab.offered("seen")} if self.how == "open several" else {})
        else:
            typed = {"decision": "approve", f"{prefix}description": mark}
            shown = mark + self.tab.value(f"{prefix}code")
        return shown, self.tab.send("decision" if prefix != "" else "code", typed, expect=None)


def active_decisions():
    return list(Decision.objects.filter(undone=False).order_by("seq").values_list("seq", flat=True))


@seeded(60)
@given(st.integers(1, 2), st.lists(st.tuples(st.sampled_from(STEPS), st.integers(0, 1)), min_size=5, max_size=14))
def test_nothing_is_served_that_its_approver_was_not_shown(project, agent, other_agent, reviewer, owner, quorum, steps):
    assert reviewer.browser and owner.browser  # signed in before the part that is rolled back
    with undone():
        owner.patch("", {"quorum": quorum})
        snippet = agent.post("snippets/", {"description": "about_0_", "code": "code_0_"})
        desks, shown_for = [Desk(person, snippet) for person in (reviewer, owner)], {}
        for number, (step, who) in enumerate(steps, 1):
            desk, before = desks[who], active_decisions()
            if step == "revise":
                change = {FIELDS[who]: f"agents_{number}_"}
                agent.client.patch(f"{agent.base}snippets/{snippet['id']}/", change, "application/json")
            elif step == "undo":
                desk.person.client.post(f"{agent.base}chunks/{snippet['chunk']}/undo/", {}, "application/json")
            elif step.startswith("open"):
                desk.open(step)
            else:
                shown, answer = desk.press(step, f"typed_{number}_")
                if made := set(active_decisions()) - set(before):
                    assert desk.decisions == before, "it overruled a decision that its page did not show"
                    shown_for |= dict.fromkeys(made, shown)
                if "Not decided" in answer or "data-refused" in answer:
                    desk.show(answer)
                else:
                    desk.open("open")

            for served in other_agent.list("snippets/", status="approved"):
                vouching = {
                    decision.reviewer
                    for decision in Decision.objects.filter(undone=False, verdict__in=["approve", "endorse"])
                    if all(decision.revision.content[name] == served[name] for name in FIELDS)
                    and all(served[name] in shown_for[decision.seq] for name in FIELDS)
                }
                assert len(vouching) >= quorum
        assert verify(project).fault == ""
