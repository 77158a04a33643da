"""The page at `/`, in a real Chromium."""

import oracles
import pytest
from playwright.sync_api import expect, sync_playwright

pytestmark = pytest.mark.oracle
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=oracles.program("chromium"), args=["--disable-quic"]
        )


@pytest.fixture
def page(browser, service):
    context = browser.new_context(
        base_url=service.url, permissions=["clipboard-read", "clipboard-write"]
    )
    page, faults = context.new_page(), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on(
        "request", lambda request: request.url.startswith(service.url) or faults.append(request.url)
    )
    yield page
    context.close()
    assert faults == []


def test_a_route_by_keyboard_at_a_url_that_can_be_shared(page):
    page.goto("/")
    for key in ["Tab", "Tab", *"GB10", "Tab", *"12.8", "Enter"]:
        page.keyboard.press(key)
    expect(page.locator("#answer")).to_contain_text("sm_120 (degraded)")
    shared = page.url
    page.get_by_label("Toolkit").fill("13.0")
    page.keyboard.press("Enter")
    expect(page.locator("#answer dl")).to_contain_text("sm_121a")
    page.get_by_label("Copy the nvcc flags").press("Enter")
    expect(page.get_by_label("Copy the nvcc flags")).to_have_text("Copied")
    assert (
        page.evaluate("navigator.clipboard.readText()") == "-gencode arch=compute_121a,code=sm_121a"
    )
    for go in (page.go_back, lambda: page.goto(shared)):
        go()
        expect(page.locator("#answer")).to_contain_text("CUDA 12.9 or newer")


def test_the_matrix_filters_and_shows_each_cells_evidence(page):
    page.goto("/?targets=100a+103a")
    page.get_by_label("Filter features").fill("tcgen05_i8")
    expect(page.locator("tbody td")).to_have_text(["8.6", "\u2013"])
    for key in ["Tab", "Tab", "Tab", "ArrowRight", "Enter"]:
        page.keyboard.press(key)
    for text in ("tcgen05_i8 on sm_103a", "Not supported", "kind::i8", "assembled"):
        expect(page.get_by_role("dialog")).to_contain_text(text)
    page.keyboard.press("Escape")
    expect(page.get_by_label("tcgen05_i8 on sm_103a: not supported")).to_be_focused()
    page.get_by_label("Filter features").fill("no such thing")
    expect(page.get_by_role("status")).to_contain_text("Nothing matches")


def test_what_a_user_typed_stays_text(page):
    page.goto("/?gpu=<img src=x><b>bold</b>")
    expect(page.get_by_role("alert")).to_contain_text("<img src=x><b>bold</b>")


def test_a_phone_needs_no_sideways_scrolling(page):
    page.set_viewport_size({"width": 360, "height": 740})
    page.goto("/?gpu=B300&toolkit=12.8")
    expect(page.locator("#answer")).to_contain_text("sm_100")
    expect(page.get_by_role("status")).to_contain_text("features")
    assert page.evaluate("document.documentElement.scrollWidth") == 360
