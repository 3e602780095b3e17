import pytest
from axe_playwright_python.sync_playwright import Axe

from tests.site.routes import PAGES, make_rows
from tests.site.test_routes import PAGE_ROUTES, address

NOT_OUR_PAGES = {"healthz", "readyz", "schema", "api-docs", "export", "learner-export", "chunk-history"}


@pytest.mark.parametrize(("scheme", "width"), [("light", 1280), ("dark", 390)])
def test_no_page_has_a_serious_violation_or_scrolls_sideways(visit, owner, agent, scheme, width):
    rows, faults = make_rows(owner, agent), []
    page = visit(owner, "/", color_scheme=scheme, viewport={"width": width, "height": 800})
    for name, (readers, _, *row) in PAGES.items():
        if readers and name not in NOT_OUR_PAGES:
            page.goto(address(name, PAGE_ROUTES[name], rows, row[0] if row else None))
            for violation in Axe().run(page).response["violations"]:
                if violation["impact"] in ("serious", "critical"):
                    faults.append((name, violation["id"], violation["nodes"][0]["html"][:100]))
            if page.evaluate("document.documentElement.scrollWidth") > width:
                faults.append((name, "too wide"))
    assert faults == []
