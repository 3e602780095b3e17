import os
import shutil

import pytest
from playwright.sync_api import sync_playwright

NAMES = ["chromium", "chromium-browser", "google-chrome"]


@pytest.fixture(scope="session")
def chromium():
    path = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, NAMES)), None)
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("No Chromium on PATH; install it or set CHROMIUM.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def visit(chromium, server):
    """Opens a page as a person. Any script error or breach of the CSP fails the test."""
    contexts, errors = [], []

    def open_page(person, path, **options):
        options.setdefault("timezone_id", "UTC")
        contexts.append(context := chromium.new_context(base_url=server.url, **options))
        cookies = person.browser.cookies.items()
        context.add_cookies([{"name": name, "value": cookie.value, "url": server.url} for name, cookie in cookies])
        page = context.new_page()
        page.set_default_timeout(15_000)
        page.on("pageerror", lambda error: errors.append(str(error)))
        page.on("console", lambda message: "Content Security Policy" in message.text and errors.append(message.text))
        page.goto(path)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert errors == []
