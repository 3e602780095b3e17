import pytest
from axe_playwright_python.sync_playwright import Axe
from django.contrib.auth.models import User

from tests.site.routes import PAGES, make_rows
from tests.site.test_routes import PAGE_ROUTES, address

NOT_PAGES = {"healthz", "readyz", "schema", "export", "learner-export", "chunk-history"}
AXE = {"resultTypes": ["violations"], "preload": False}  # preloading styles would breach the CSP
# One of each of the admin's templates.
IN_THE_ADMIN = [
    "",
    "reviews/chunk/",
    "reviews/chunk/{chunk}/change/",
    "projects/note/{note}/delete/",
    "projects/key/add/",
    "auth/group/add/",
]


@pytest.mark.parametrize(("scheme", "width"), [("light", 1280), ("dark", 390)])
def test_no_page_has_a_serious_violation_or_scrolls_sideways(visit, owner, agent, scheme, width):
    User.objects.update(is_staff=True, is_superuser=True)
    rows, faults = make_rows(owner, agent), []
    paths = [f"/admin/{path}".format(**rows) for path in IN_THE_ADMIN]
    for name, (readers, _, *row) in PAGES.items():
        if readers and name not in NOT_PAGES:
            paths.append(address(name, PAGE_ROUTES[name], rows, row[0] if row else None))
    page = visit(owner, "/", color_scheme=scheme, viewport={"width": width, "height": 800})
    for path in paths:
        page.goto(path)
        if path == "/api/v1/docs/":
            page.wait_for_selector(".opblock")
        for violation in Axe().run(page, options=AXE).response["violations"]:
            if violation["impact"] in ("serious", "critical"):
                faults.append((path, violation["id"], violation["nodes"][0]["html"][:100]))
        if page.evaluate("document.documentElement.scrollWidth") > width:
            faults.append((path, "too wide"))
    assert faults == []
