from django.contrib.sessions.models import Session
from playwright.sync_api import expect

from reviews.models import Chunk
from tests.cast import PASSWORD

QUEUE = "/p/fleet/queue/"


def showing(page, subject):
    expect(page.locator(f'form[data-chunk="{subject.get("chunk", subject["id"])}"]')).to_be_visible()
    expect(page.locator(".htmx-request, .htmx-settling")).to_have_count(0)


def test_the_whole_loop_by_keyboard(visit, server, agent, reviewer):
    api = server.api("fleet", agent.key)
    note = api.post("notes/", {"text": "Dates are stored in UTC."})
    junk = api.post("notes/", {"text": "The user asked about dates."})
    snippet = api.post("snippets/", {"code": "parse(dates)"})
    fix = api.post("fixes/", {"error": "ValueError: bad dates", "original_code": "a", "fixed_code": "b"})
    chunk = api.post("chunks/", {"key": "k", "prompt": "Plot it.", "response": "**plot**"})
    page = visit(reviewer, QUEUE)
    page.evaluate("window.samePage = true")
    keys = page.keyboard

    keys.press("?")
    expect(page.locator("#shortcuts")).to_be_visible()
    keys.press("Escape")
    for key, then in [("a", junk), ("a", snippet), ("u", junk)]:
        keys.press(key)
        showing(page, then)
    keys.type("rA passing remark\n")
    for key, then in [("s", fix), ("k", snippet)]:
        showing(page, snippet if key == "s" else fix)
        keys.press(key)
        showing(page, then)
    keys.press("e")
    expect(page.locator("[name=edit-code]")).to_be_focused()
    keys.press("Control+a")
    keys.type("parse(dates, utc=True)")
    keys.press("Control+Enter")
    showing(page, fix)
    keys.press("a")
    showing(page, chunk)
    keys.press("v")
    expect(page.get_by_text("**plot**")).to_be_visible()
    keys.type("cLabel the axes\n")
    expect(page.get_by_text("All caught up")).to_be_visible()
    assert page.evaluate("window.samePage")

    found = {hit["text"] for hit in api.get("search/", q="dates")["results"]}
    assert found == {note["text"], "parse(dates, utc=True)", "ValueError: bad dates\nBefore:\na\nAfter:\nb"}
    assert "The user asked" not in api.post("context/", {"query": "dates"})["text"]
    assert api.get(f"notes/{junk['id']}/")["reason"] == "A passing remark"
    assert api.get(f"chunks/{chunk['id']}/")["comment"] == "Label the axes"
    page.goto("/p/fleet/audit/")
    expect(page.get_by_text("The log verifies.")).to_be_visible()
    expect(page.get_by_text("undid the decision")).to_be_visible()


def test_a_lost_connection_keeps_the_decision_and_its_comment(visit, agent, reviewer):
    agent.submit()
    page = visit(reviewer, QUEUE)
    page.context.set_offline(True)
    page.keyboard.type("rWrong column\n")
    expect(page.locator("#trouble")).to_contain_text("Not saved")
    page.context.set_offline(False)
    page.get_by_text("Try again").click()
    expect(page.get_by_text("All caught up")).to_be_visible()
    expect(page.locator("#trouble")).to_be_hidden()
    assert Chunk.objects.values_list("status", "comment").get() == ("rejected", "Wrong column")


def test_an_expired_login_keeps_the_decision_and_its_comment(visit, agent, reviewer):
    agent.submit()
    page = visit(reviewer, QUEUE)
    Session.objects.all().delete()
    page.keyboard.type("cUse the median\n")
    expect(page.locator("#trouble")).to_contain_text("signed out")
    with page.context.expect_page() as opened:
        page.get_by_text("Sign in in a new tab").click()
    opened.value.fill("[name=username]", "rui")
    opened.value.fill("[name=password]", PASSWORD)
    opened.value.get_by_role("button", name="Sign in").click()
    opened.value.wait_for_url("**/queue/")
    page.get_by_text("Try again").click()
    expect(page.get_by_text("All caught up")).to_be_visible()
    assert Chunk.objects.values_list("status", "comment").get() == ("changes_requested", "Use the median")


def test_a_typed_comment_survives_a_reload_and_a_new_revision(visit, agent, reviewer):
    agent.submit()
    page = visit(reviewer, QUEUE)
    page.fill("[name=comment]", "Half a thought")
    page.reload()
    agent.submit(response="median(x)")
    page.keyboard.press("a")
    expect(page.get_by_text("Not decided.")).to_be_visible()
    expect(page.locator(".diff ins")).to_have_text("median")
    expect(page.locator("[name=comment]")).to_have_value("Half a thought")
    assert "/queue/" in page.url
    assert Chunk.objects.get().status == "pending"


def test_a_held_key_decides_once(visit, agent, reviewer):
    _, second = agent.submit("a"), agent.submit("b")
    page = visit(reviewer, QUEUE)
    page.keyboard.down("a")
    showing(page, second)
    page.keyboard.down("a")
    showing(page, second)
    assert Chunk.objects.filter(status="approved").count() == 1


def test_the_queue_works_without_script(visit, agent, reviewer):
    agent.submit()
    page = visit(reviewer, QUEUE, java_script_enabled=False)
    page.get_by_role("link", name="Edit").click()
    page.fill("[name=edit-final_code]", "mean(x, 1)")
    page.get_by_role("button", name="Approve the edit").click()
    expect(page.get_by_text("All caught up")).to_be_visible()
    assert agent.list("chunks/")[0]["final_code"] == "mean(x, 1)"


def test_markup_in_any_field_is_inert(visit, server, agent, owner):
    bait = f"{server.url}/bait"
    markup = (
        f'"><script>window.hit=1</script><img src={bait}><b hx-get={bait} hx-trigger=load>[x](javascript:1)![]({bait})'
    )
    names = ["file_path", "label", "prompt", "response", "final_code", "agent", "session_id", "output", "error"]
    artifact = {"model": markup, "transcript": [{"role": markup, markup: markup}], "retries": [markup]}
    chunk = agent.submit(markup, artifact=artifact, **dict.fromkeys(names, markup))
    agent.post(f"chunks/{chunk['id']}/events/", {"action": "ran", "payload": {markup: markup}})
    owner.decide(chunk, "request_changes", comment=markup)
    snippet = owner.post("snippets/", {"code": markup, "description": markup, "tags": [markup], "context": markup})
    page, requested = visit(owner, QUEUE), []
    page.on("request", lambda request: requested.append(request.url))
    paths = ["queue/?status=all", f"chunks/{chunk['id']}/", "memory/", f"memory/{snippet['id']}/", "audit/"]
    for path in paths:
        page.goto(f"/p/fleet/{path}", wait_until="networkidle")
        expect(page.locator("main")).to_contain_text("<script>")
        expect(page.locator("main :is(script, img, b, [href^=javascript])")).to_have_count(0)
    assert bait not in requested


def test_a_reason_typed_ahead_is_not_taken_for_shortcuts(visit, agent, reviewer):
    _, second = agent.submit("a"), agent.submit("b")
    page, held = visit(reviewer, QUEUE), []
    page.route("**/decide/**", lambda route: held.append(route))
    page.keyboard.type("arb")
    page.keyboard.type("ddddd", delay=20)
    held[0].continue_()
    page.keyboard.type(" bad data" * 8, delay=20)
    showing(page, second)
    assert Chunk.objects.filter(status="approved").count() == 1


def test_a_note_being_written_survives_a_reload_until_it_is_saved(visit, reviewer):
    page = visit(reviewer, "/p/fleet/memory/new/note/")
    page.fill("[name=text]", "Half a note")
    page.check("[name=pinned]")
    page.reload()
    expect(page.locator("[name=pinned]")).to_be_checked()
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("Half a note")).to_be_visible()
    page.goto("/p/fleet/memory/new/note/")
    expect(page.locator("[name=text]")).to_have_value("")


def test_arrivals_are_announced_without_disturbing_a_comment(visit, agent, reviewer):
    first = agent.submit("first")
    page = visit(reviewer, QUEUE)
    page.keyboard.press("m")
    page.keyboard.type("Half a")
    agent.submit("second")
    page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    expect(page.locator("[data-arrivals]")).to_have_text("1 new. Show")
    page.keyboard.type(" thought\n")
    expect(page.locator(".timeline")).to_contain_text("Half a thought")
    showing(page, first)
    expect(page.locator("[name=comment]")).to_have_value("")
