import pytest
from playwright.sync_api import expect

from projects.actions.projects import create_project

PHONE = {"width": 390, "height": 800}


@pytest.mark.parametrize(("path", "name"), [("/p/fleet/queue/", "Queue"), ("/queue/", "All queues")])
def test_the_count_follows_a_decision_an_undo_and_arrivals(visit, agent, reviewer, path, name):
    def waiting(count):
        expect(page).to_have_title(f"({count}) {name} · Memory Site" if count else f"{name} · Memory Site")
        expect(page.locator("[data-count=pending]")).to_have_text(str(count))
        expect(page.locator("[data-waiting-count]")).to_have_text(str(count))
        expect(page.locator("[data-waiting-count]")).to_be_visible(visible=count > 0)

    agent.submit("first")
    page = visit(reviewer, path)
    waiting(1)
    page.keyboard.press("a")
    waiting(0)
    page.keyboard.press("u")
    waiting(1)
    agent.submit("second")
    page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    waiting(2)


def test_the_switcher_reaches_the_last_of_100_projects_on_a_phone_without_script(visit, owner):
    for number in range(99):
        create_project(slug=f"p{number:02}", name=f"Project {number:02} " + "with a long name " * 9, owner=owner.user)
    page = visit(owner, "/p/fleet/insights/", java_script_enabled=False, viewport=PHONE)
    page.get_by_role("button", name="Switch project").click()
    box = page.locator("#switcher").bounding_box()
    assert 0 <= box["x"] < box["x"] + box["width"] <= PHONE["width"]
    assert box["y"] + box["height"] <= PHONE["height"]
    page.get_by_role("link", name="Project 98").click()
    expect(page).to_have_url("/p/p98/insights/")
