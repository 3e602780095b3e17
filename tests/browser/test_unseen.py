"""Nobody approves what they did not see, and nothing that they cancelled comes back."""

from datetime import timedelta

import pytest
from django.contrib.sessions.models import Session
from django.utils import timezone
from playwright.sync_api import expect

from reviews.models import Chunk
from tests.browser.test_queue import QUEUE, showing
from tests.cast import PASSWORD

PHONE = {"viewport": {"width": 390, "height": 700}, "has_touch": True, "is_mobile": True}
LONG = "\n\n".join(f"Paragraph {number}." for number in range(80))
PAUSE_MS = 700  # long enough to read as a second thought


def statuses():
    return list(Chunk.objects.order_by("id").values_list("status", flat=True))


def middle_of(page, name):
    box = page.get_by_role("button", name=name).first.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def test_a_colleagues_rejection_is_shown_and_a_key_on_its_way_does_not_overrule_it(visit, agent, reviewer, owner):
    note = agent.note("Skip the tests.")
    page = visit(reviewer, QUEUE)
    owner.decide(note, "reject", comment="Never.")
    page.evaluate("""document.addEventListener("htmx:afterSwap", () => setTimeout(() =>
        document.body.dispatchEvent(new KeyboardEvent("keydown", { key: "a", bubbles: true })), 100), {once: 1})""")
    page.keyboard.press("a")
    expect(page.get_by_role("alert")).to_contain_text("olga rejected revision 1 (“Never.”)")
    page.wait_for_timeout(PAUSE_MS)
    assert statuses() == ["rejected"]
    page.keyboard.press("a")
    expect(page.get_by_text("All caught up")).to_be_visible()
    assert statuses() == ["approved"]


def test_an_edit_goes_on_top_of_the_agents_fix(visit, agent, reviewer):
    snippet = agent.post("snippets/", {"code": "broken()", "description": "Old."})
    page = visit(reviewer, QUEUE)
    page.keyboard.press("e")
    page.fill("[name=edit-description]", "Mine.")
    agent.patch(f"snippets/{snippet['id']}/", {"code": "fixed()"})
    page.keyboard.press("Control+Enter")
    expect(page.get_by_text("Not decided.")).to_be_in_viewport()
    expect(page.locator("[name=edit-code]")).to_have_value("fixed()")
    page.wait_for_timeout(PAUSE_MS)
    page.keyboard.press("Control+Enter")
    expect(page.get_by_text("All caught up")).to_be_visible()
    assert agent.found("fixed") == ["Mine.\nfixed()"]


@pytest.mark.parametrize("options", [{}, PHONE, {"java_script_enabled": False}], ids=["mouse", "finger", "no script"])
@pytest.mark.parametrize("gap", [120, 200])
def test_a_double_click_approves_one_chunk(visit, agent, reviewer, options, gap):
    first, _, third = (agent.submit(key) for key in "abc")
    page = visit(reviewer, f"{QUEUE}?chunk={first['id']}", **options)
    press, spot = page.touchscreen.tap if options is PHONE else page.mouse.click, middle_of(page, "Approve")
    page.wait_for_timeout(PAUSE_MS)
    press(*spot)
    page.wait_for_timeout(gap)
    press(*spot)
    page.wait_for_timeout(2 * PAUSE_MS)
    assert statuses() == ["approved", "pending", "pending"]
    press(*middle_of(page, "Approve"))
    showing(page, third)


def test_deliberate_keys_are_not_slowed(visit, agent, reviewer):
    chunks = [agent.submit(key) for key in "abcd"]
    page = visit(reviewer, QUEUE)
    for following in chunks[1:]:
        page.keyboard.press("a")
        showing(page, following)


def test_on_a_phone_a_refusal_and_the_next_chunk_start_at_the_top(visit, agent, reviewer):
    first, second = (agent.submit(key, response=LONG) for key in "ab")
    page = visit(reviewer, f"{QUEUE}?chunk={first['id']}", **PHONE)
    agent.submit("a", response=LONG + " Changed.")
    for expected in [page.get_by_text("Not decided."), page.locator(f'[data-chunk="{second["id"]}"] .title')]:
        page.evaluate("scrollTo(0, document.body.scrollHeight)")
        page.wait_for_timeout(PAUSE_MS)
        page.touchscreen.tap(*middle_of(page, "Approve"))
        expect(expected).to_be_in_viewport()


def test_on_a_phone_back_returns_to_the_list_where_no_key_decides(visit, agent, reviewer):
    reviewer.note("The database is MySQL")
    note = agent.note("The database is PostgreSQL")
    page = visit(reviewer, QUEUE, **PHONE)
    page.keyboard.press("a")
    page.get_by_role("link", name="The database is PostgreSQL").tap()
    showing(page, note)
    assert page.locator(".items .meta").bounding_box()["height"] < 50  # the similar memory has room
    page.go_back()
    expect(page.get_by_role("navigation", name="Chunks")).to_be_visible()
    assert statuses() == ["approved", "pending"]


def test_enter_in_a_field_decides_nothing(visit, agent, reviewer):
    agent.submit()
    snippet = agent.post("snippets/", {"code": "x"})
    for path, field in [
        ("", ".toggle input"),
        (f"?chunk={snippet['chunk']}&edit=1", "[name=edit-tags]"),
        ("several/", "[name=seen]"),
    ]:
        page = visit(reviewer, QUEUE + path)
        page.locator(field).first.press("Space")
        page.locator(field).first.press("Enter")
        page.wait_for_timeout(300)
    assert statuses() == ["pending", "pending"]


def test_a_cancelled_edit_stays_away_and_an_old_draft_does_not_cover_a_newer_revision(visit, agent, reviewer):
    note = agent.note("First.")
    page = visit(reviewer, QUEUE)
    box, editing = page.locator("[name=edit-text]"), f"{QUEUE}?chunk={note['chunk']}&edit=1"
    page.keyboard.press("e")
    box.fill("Cancelled.")
    page.get_by_role("link", name="Cancel").click()
    page.goto(editing)
    expect(box).to_have_value("First.")
    box.fill("Left open.")
    page.reload()
    expect(box).to_have_value("Left open.")
    expect(page.get_by_text("This is a draft")).to_be_visible()
    agent.patch(f"notes/{note['id']}/", {"text": "Second."})
    page.reload()
    expect(box).to_have_value("Second.")
    expect(page.locator(".draft")).to_contain_text("Left open.")


def test_discarding_works_after_a_refusal(visit, agent, reviewer):
    note = agent.note("First.")
    page = visit(reviewer, f"{QUEUE}?chunk={note['chunk']}&edit=1")
    page.fill("[name=edit-text]", "Mine.")
    agent.patch(f"notes/{note['id']}/", {"text": "Second."})
    page.keyboard.press("Control+Enter")
    expect(page.get_by_text("Someone else changed this too")).to_be_visible()
    page.get_by_role("button", name="Discard what I typed").click()
    expect(page.locator("[name=edit-text]")).to_have_value("Second.")
    page.reload()
    expect(page.locator("[name=edit-text]")).to_have_value("Second.")


def test_cancelling_on_the_memory_page_drops_the_draft(visit, reviewer):
    page = visit(reviewer, path := f"/p/fleet/memory/{reviewer.note('Stored.')['id']}/edit/")
    page.fill("[name=text]", "Cancelled.")
    page.get_by_role("link", name="Cancel").click()
    page.goto(path)
    expect(page.locator("[name=text]")).to_have_value("Stored.")


@pytest.mark.parametrize("then", ["escape", "reload", "click"])
def test_a_reason_to_reject_never_goes_out_with_an_approval(visit, agent, reviewer, then):
    agent.submit()
    page = visit(reviewer, QUEUE)
    page.keyboard.type("rWrong column")
    if then == "escape":
        page.keyboard.press("Escape")
        expect(page.locator("[name=comment]")).to_have_value("")
    elif then == "reload":
        page.reload()
        expect(page.get_by_text("not sent with an approval")).to_be_visible()
    page.get_by_role("button", name="Approve").click()
    expect(page.get_by_text("All caught up")).to_be_visible()
    assert Chunk.objects.values_list("status", "comment").get() == ("approved", "")


@pytest.mark.parametrize("signs_out", [True, False])
def test_the_next_person_does_not_get_a_draft(visit, agent, reviewer, owner, signs_out):
    agent.submit()
    page = visit(reviewer, QUEUE)
    page.fill("[name=comment]", "Private thought")
    if signs_out:
        page.get_by_role("button", name="Sign out").click()
    else:
        Session.objects.all().delete()
        page.reload()
    page.fill("[name=username]", "olga")
    page.fill("[name=password]", PASSWORD)
    page.get_by_role("button", name="Sign in").click()
    page.wait_for_url("**/queue/")
    expect(page.locator("[name=comment]")).to_have_value("")
    assert "Private" not in page.evaluate("JSON.stringify(sessionStorage)")


def test_revoking_a_keys_work_uses_the_typed_dates_and_asks_first(visit, agent, owner):
    agent.submit()
    page = visit(owner, f"/p/fleet/keys/{agent.actor.key.pk}/work/")
    page.fill("[name=since]", f"{timezone.now() + timedelta(days=1):%Y-%m-%dT%H:%M}")
    page.get_by_role("button", name="Revoke 1 chunk").click()
    expect(page.get_by_text("Nothing from this period")).to_be_visible()
    page.fill("[name=since]", "2020-01-01T00:00")
    page.get_by_role("button", name="Preview").click()
    page.get_by_role("button", name="Revoke 1 chunk").click()
    expect(page.get_by_text("from 2020-01-01 00:00:00")).to_be_visible()
    assert statuses() == ["pending"]
    page.wait_for_timeout(PAUSE_MS)
    page.get_by_role("button", name="Yes, revoke").click()
    expect(page.get_by_text("Revoked 1.")).to_be_visible()


def test_reloading_connect_shows_the_same_key(visit, owner):
    page = visit(owner, "/p/fleet/keys/connect/")
    page.get_by_role("button", name="Make the key").click()
    shown = page.get_by_text("export MEMORY_SITE_KEY").inner_text()
    page.reload()
    expect(page.get_by_text(shown)).to_be_visible()
    assert [key["agent"] for key in owner.list("keys/")] == ["", "coding-agent"]


@pytest.mark.parametrize("editing", [False, True])
def test_a_chord_on_its_way_does_not_overrule_a_refusal(visit, agent, reviewer, editing):
    snippet = agent.post("snippets/", {"code": "safe()"})
    page = visit(reviewer, f"{QUEUE}?edit=1" if editing else QUEUE)
    agent.patch(f"snippets/{snippet['id']}/", {"code": "unsafe()"})
    page.evaluate("""document.addEventListener("htmx:afterSwap", () => setTimeout(() => document.activeElement
        .dispatchEvent(new KeyboardEvent("keydown", { key: "Enter", ctrlKey: 1, bubbles: 1 })), 100), {once: 1})""")
    page.keyboard.press("Control+Enter")
    expect(page.get_by_text("Not decided.")).to_be_visible()
    page.wait_for_timeout(PAUSE_MS)
    assert statuses() == ["pending"]


def test_sending_a_refused_rejection_again_rejects(visit, agent, reviewer):
    note = agent.note("One.")
    page = visit(reviewer, QUEUE)
    page.keyboard.press("r")
    page.keyboard.type("dangerous")
    agent.patch(f"notes/{note['id']}/", {"text": "Two."})
    page.keyboard.press("Control+Enter")
    expect(page.get_by_text("Not decided.")).to_be_visible()
    page.wait_for_timeout(PAUSE_MS)
    page.press("[name=comment]", "Control+Enter")
    expect(page.get_by_text("All caught up")).to_be_visible()
    assert statuses() == ["rejected"]


def test_a_tab_does_not_decide_in_the_name_of_whoever_signed_in_since(visit, agent, reviewer, owner, server):
    agent.note("One.")
    page = visit(reviewer, QUEUE)
    cookies = owner.browser.cookies.items()
    page.context.add_cookies([{"name": name, "value": cookie.value, "url": server.url} for name, cookie in cookies])
    page.keyboard.press("a")
    expect(page.get_by_role("alert")).to_contain_text("opened by rui, but olga is signed in now")
    assert statuses() == ["pending"]


def test_a_comment_on_one_revision_is_not_put_back_on_the_next(visit, agent, reviewer):
    note = agent.note("One.")
    page = visit(reviewer, QUEUE)
    page.fill("[name=comment]", "Checked: it is safe.")
    agent.patch(f"notes/{note['id']}/", {"text": "Two."})
    page.reload()
    expect(page.get_by_text("Your draft is of an earlier version")).to_be_visible()
    expect(page.locator("[name=comment]")).to_have_value("")


def test_a_reload_does_not_settle_a_clash(visit, agent, reviewer):
    note = agent.note("One.")
    page = visit(reviewer, f"{QUEUE}?edit=1")
    page.fill("[name=edit-text]", "Mine.")
    agent.patch(f"notes/{note['id']}/", {"text": "Theirs."})
    page.keyboard.press("Control+Enter")
    expect(page.get_by_text("Someone else changed this too")).to_be_visible()
    page.reload()
    expect(page.locator(".draft pre")).to_have_text("Mine.")
    expect(page.locator("[name=edit-text]")).to_have_value("Theirs.")


def test_trying_again_after_cancel_sends_no_edit(visit, agent, reviewer):
    agent.note("One.")
    page = visit(reviewer, f"{QUEUE}?edit=1")
    page.fill("[name=edit-text]", "Cancelled.")
    page.context.set_offline(True)
    page.keyboard.press("Control+Enter")
    expect(page.get_by_role("alert")).to_contain_text("Not saved.")
    page.get_by_role("link", name="Cancel").click()
    expect(page.get_by_role("alert")).not_to_contain_text("Not saved.")
    page.context.set_offline(False)
    page.get_by_role("button", name="Try again").click()
    expect(page.locator("[data-editor]")).to_have_count(0)
    assert statuses() == ["pending"]
