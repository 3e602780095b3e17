import pytest
from django.contrib.auth.models import User
from playwright.sync_api import expect


@pytest.mark.parametrize("path", ["/p/fleet/audit/", "/admin/reviews/event/"])
def test_the_very_first_page_is_in_the_browsers_zone(visit, owner, path):
    User.objects.update(is_staff=True, is_superuser=True)
    expect(visit(owner, path, timezone_id="Asia/Tokyo").locator("main table").first).to_contain_text("JST")


def test_without_script_times_are_in_utc(visit, owner):
    page = visit(owner, "/p/fleet/audit/", timezone_id="Asia/Tokyo", java_script_enabled=False)
    expect(page.locator("tbody tr").first).to_contain_text("UTC")


@pytest.mark.parametrize(
    "obstacle",
    [
        "Object.defineProperty(document, 'cookie', {get: () => '', set() {}})",
        "Intl.DateTimeFormat.prototype.resolvedOptions = () => ({timeZone: 'Mars/Olympus'})",
    ],
)
def test_a_blocked_cookie_or_an_unknown_zone_does_not_reload_for_ever(visit, owner, obstacle):
    page, loads = visit(owner, "/healthz", timezone_id="Asia/Tokyo"), []
    page.add_init_script(obstacle)
    page.on("request", lambda request: request.is_navigation_request() and loads.append(request))
    page.goto("/p/fleet/audit/")
    expect(page.locator("#report")).to_contain_text("checkpoint", ignore_case=True)
    expect(page.locator("tbody tr").first).to_contain_text("UTC")
    assert len(loads) <= 2


def test_a_browser_sends_an_untouched_time_back_unchanged(visit, reviewer):
    note = reviewer.note("Use UTC.", expires_at=(stored := "2040-11-04T06:30:00Z"))
    page = visit(reviewer, f"/p/fleet/memory/{note['id']}/edit/", timezone_id="America/New_York")
    expect(page.get_by_label("Expires (America/New_York)")).to_have_value("2040-11-04T01:30")
    page.locator("[name=text]").fill("Always use UTC.")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("01:30:00 EST")).to_be_visible()
    assert reviewer.get(f"notes/{note['id']}/")["expires_at"] == stored
