"""The page, clicked through in a real Chromium."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
# The browser's own background traffic is no part of the test.
QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="there is no Chromium on PATH")


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)


@pytest.fixture(scope="module")
def address(lived_in, tmp_path_factory):
    file = tmp_path_factory.mktemp("page") / "map.html"
    lived_in.palace("map", "--diff", "HEAD~1..HEAD", "--output", str(file))
    return file.as_uri()


@pytest.fixture
def page(browser, address):
    """Every test also holds that the page asks for nothing but itself, and breaks no rule of its policy."""
    requests, errors = [], []
    page = browser.new_page(offline=True)
    page.on("request", lambda request: requests.append(request.url))
    page.on("console", lambda message: errors.append(message.text))
    page.on("pageerror", errors.append)
    page.goto(address)
    yield page
    page.close()
    assert (requests, errors) == ([address], [])


def test_a_click_shows_the_inside_of_a_room_as_text(page, markup, odd_room):
    page.click("[data-room=auth]")
    expect(page.get_by_role("region", name="Used by")).to_contain_text("cart1 import")
    expect(page.get_by_role("region", name="Entry points")).to_contain_text("shop/auth/")
    expect(page.get_by_role("region", name="Files")).to_contain_text("shop/auth/login.py")
    expect(page.get_by_role("region", name="Notes")).to_contain_text(markup)
    expect(page.locator(".arrow.used-by")).to_have_count(1)
    page.get_by_role("region", name="Used by").get_by_role("button").click()
    expect(page.locator("h2")).to_have_text("cart")
    page.locator("#plan").get_by_role("button", name=odd_room).click()
    expect(page.locator("h2")).to_have_text(odd_room)
    expect(page.locator("img, b")).to_have_count(0)
    assert page.title() == f"Map of {markup}"


def test_overlays_and_search_mark_their_rooms(page):
    expect(page.locator("[data-room=auth] .badge")).to_have_text("1 changed")
    for overlay, marked in (("Postmortems", "cart"), ("In doubt", "auth")):
        page.locator("#overlays").get_by_text(overlay).click()
        expect(page.locator(".marked")).to_have_attribute("data-room", marked)
    page.locator("#overlays").get_by_text("Churn").click()
    expect(page.locator("[data-room=auth] .badge")).to_have_text("3 commits")
    page.fill("#find", "TOKENS")
    expect(page.locator(".room:not(.faded)")).to_have_attribute("data-room", "auth")


def test_the_keyboard_reaches_rooms_and_comes_back(page):
    page.locator("#overlays button").last.focus()
    page.keyboard.press("Tab")
    expect(page.locator("[data-room=cart]")).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.locator("#panel")).to_be_focused()
    expect(page.locator("h2")).to_have_text("cart")
    page.keyboard.press("Escape")
    expect(page.locator("[data-room=cart]")).to_be_focused()
    page.keyboard.press("ArrowRight")
    expect(page.locator(".room:focus:not([data-room=cart])")).to_have_count(1)


def test_colours_follow_the_system(page):
    for scheme, paper in (("light", "rgb(250, 248, 243)"), ("dark", "rgb(16, 21, 29)")):
        page.emulate_media(color_scheme=scheme)
        expect(page.locator("body")).to_have_css("background-color", paper)
