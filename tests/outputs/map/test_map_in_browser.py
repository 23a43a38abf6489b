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
def tab():
    """Shared, because opening one takes longer than most tests."""
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET).new_page(offline=True)


def drawn(repo, folder):
    repo.palace("map", "--diff", "HEAD~1..HEAD", "--output", str(folder / "map.html"))
    return (folder / "map.html").as_uri()


@pytest.fixture(scope="module")
def shop_address(lived_in, tmp_path_factory):
    return drawn(lived_in, tmp_path_factory.mktemp("page"))


@pytest.fixture(scope="module")
def studio_address(studio, tmp_path_factory):
    return drawn(studio, tmp_path_factory.mktemp("page"))


def visit(tab, address):
    """Every test also holds that the page asks for nothing but itself, and breaks no rule of its policy."""
    requests, errors = set(), []
    listeners = {
        "request": lambda request: requests.add(request.url.partition("#")[0]),
        "console": lambda message: errors.append(message.text),
        "pageerror": lambda error: errors.append(error),
    }
    for event, listener in listeners.items():
        tab.on(event, listener)
    tab.set_viewport_size({"width": 1280, "height": 800})
    tab.emulate_media(color_scheme="light")
    tab.goto(address)
    yield tab
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert (requests, errors) == ({address}, [])


@pytest.fixture
def page(tab, shop_address):
    yield from visit(tab, shop_address)


@pytest.fixture
def plan(tab, studio_address):
    yield from visit(tab, studio_address)


def room(page, name):
    return page.locator(f'[data-room="{name}"]')


def region(page, name):
    return page.get_by_role("region", name=name, exact=True)


def settle(page):
    """Wait for the redrawing that follows a change of size."""
    page.evaluate("async () => { for (const _ of [1, 2, 3]) await new Promise(requestAnimationFrame) }")


def lies_within(inner, outer):
    a, b = inner.bounding_box(), outer.bounding_box()
    return all(
        a[start] >= b[start] - 1 and a[start] + a[length] <= b[start] + b[length] + 1
        for start, length in (("x", "width"), ("y", "height"))
    )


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


def test_overlays_and_search_mark_their_rooms(page, markup):
    expect(page.locator("[data-room=auth] .badge")).to_have_text("1 changed")
    for overlay, marked in (("Postmortems", "cart"), ("In doubt", "auth")):
        page.locator("#overlays").get_by_text(overlay).click()
        expect(page.locator(".marked")).to_have_attribute("data-room", marked)
    page.locator("#overlays").get_by_text("Churn").click()
    expect(page.locator("[data-room=auth] .badge")).to_have_text("3 commits")
    page.fill("#find", "TOKENS")
    expect(page.locator(".room:not(.faded)")).to_have_attribute("data-room", "auth")
    page.fill("#find", markup)
    expect(page.get_by_role("status")).to_have_text("Nothing found")
    expect(page.locator("#legend")).to_contain_text(markup)
    expect(page.locator("img")).to_have_count(0)


def test_the_keyboard_reaches_rooms_and_comes_back(page):
    page.focus("#find")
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


LABELS = """names => names.map(name => {
    const [text, room] = [name, name.closest(".room, .wing")].map(node => node.getBoundingClientRect());
    const words = [...name.childNodes].filter(node => node.data).map(node => {
        const range = new Range();
        range.selectNode(node);
        return range.getClientRects().length;
    });
    const whole = text.right <= room.right && text.bottom <= room.bottom && Math.max(...words) === 1;
    return [name.textContent, whole];
})"""
"""Each label, and whether all of it is in sight with no word broken."""


def test_every_label_is_whole_and_its_own(plan):
    for width, height in ((1280, 800), (1920, 1080), (420, 800)):
        plan.set_viewport_size({"width": width, "height": height})
        settle(plan)
        labels = plan.locator("#plan .name strong").evaluate_all(LABELS)
        assert [text for text, whole in labels if not whole] == [], width
        assert len(labels) == len(dict(labels)) == 31
    assert {"ColorPickerDialog", "components", "utils", "editor/utils", "plugins/export/", "svg"} < {
        *dict(labels)
    }


def test_rooms_lie_inside_rooms_and_say_their_names(plan):
    names = ("editor", "editor/components", "editor/components/ColorPickerDialog")
    outer, middle, inner = (room(plan, name) for name in names)
    assert lies_within(inner, middle) and lies_within(middle, outer)
    assert not lies_within(room(plan, "utils"), outer)
    assert lies_within(plan.locator(".outer-floor .tile").first, outer)
    assert plan.locator(".outer-floor .tile").first.bounding_box()["width"] > 20
    inner.hover()
    expect(inner).to_have_attribute("title", f"{names[2]}\n{names[2]}/main.py")
    for name in names:
        room(plan, name).locator("strong").click()
        expect(plan.locator("h2")).to_have_text(name)


def test_zoom_enlarges_the_open_room_and_keeps_it_in_view(plan):
    small = room(plan, "internationalization9")
    small.click()
    before = small.bounding_box()
    plan.get_by_role("button", name="Zoom in").click()
    plan.keyboard.press("+")
    assert small.bounding_box()["width"] == pytest.approx(2.25 * before["width"], rel=0.05)
    assert lies_within(small, plan.locator("#view"))
    plan.keyboard.press("0")
    assert small.bounding_box() == before
    small.hover()
    plan.keyboard.down("Control")
    plan.mouse.wheel(0, -100)
    plan.keyboard.up("Control")
    expect(plan.locator("#zoom-reset")).to_have_text("150%")
    under_pointer = "([x, y]) => document.elementFromPoint(x, y).closest('.room').dataset.room"
    pointer = [before["x"] + before["width"] / 2, before["y"] + before["height"] / 2]
    assert plan.evaluate(under_pointer, pointer) == "internationalization9"


def test_matches_are_outlined_and_changes_stay_filled(plan):
    filled = "tiles => tiles.map(tile => tile.style.fillOpacity > 0)"
    changed = plan.locator(".tile").evaluate_all(filled)
    plan.fill("#find", "tls")
    assert plan.locator(".tile").evaluate_all(filled) == changed and sum(changed) == 10
    expect(plan.locator(".match")).to_have_count(2)
    expect(plan.locator(".match").first).to_have_css("fill", "none")
    expect(plan.locator(".match").first).to_have_css("stroke", "rgb(181, 23, 158)")
    expect(plan.locator(".tile").first).to_have_css("fill", "rgb(47, 129, 247)")
    expect(plan.locator("#legend > *")).to_have_text(
        ["Coloured files changed in HEAD~1..HEAD.", "matches “tls”"]
    )


def test_notes_in_doubt_come_first(plan):
    room(plan, "server").click()
    plan.locator("#overlays").get_by_text("In doubt").click()
    first = plan.locator("#panel section").first
    expect(first.locator(".note")).to_have_class(["note doubt"] * 2 + ["note "] * 2)
    expect(first.get_by_role("button")).to_have_text("Show all 8")


@pytest.mark.parametrize("width", [1280, 420])
def test_the_keyboard_finds_a_file_and_shows_it_in_its_room(plan, width):
    plan.set_viewport_size({"width": width, "height": 700})
    settle(plan)
    plan.fill("#find", "tls")
    options = plan.get_by_role("option")
    expect(options).to_have_text(["server/tls.py", "editor/tls_badge.py", "server/test_tls.py"])
    expect(options.last).to_be_in_viewport()
    for key, chosen in (("ArrowUp", 2), ("ArrowDown", 0), ("ArrowDown", 1), ("ArrowUp", 0)):
        plan.keyboard.press(key)
        expect(options.nth(chosen)).to_have_attribute("aria-selected", "true")
    plan.keyboard.press("Enter")
    expect(plan.locator("#found")).to_be_hidden()
    expect(region(plan, "Chosen file")).to_contain_text("server/tls.py")
    expect(plan.locator("#pin")).to_have_text("tls.py")
    expect(plan.locator("#marker")).to_be_in_viewport()
    assert lies_within(plan.locator("#marker"), room(plan, "server"))
    expect(plan.locator(".arrow.uses")).to_have_count(1)
    expect(plan.locator(".faded")).to_have_count(0)
    plan.focus("#find")
    options.last.click()
    expect(region(plan, "Chosen file")).to_contain_text("server/test_tls.pytest · 1 line")
    expect(region(plan, "Chosen file")).to_be_in_viewport()


def test_the_diff_lists_its_files_and_the_address_keeps_the_view(plan, studio_address):
    changes = region(plan, "Changed files").get_by_role("button")
    expect(changes).to_have_count(10)
    plan.fill("#find", "server")
    plan.locator("#overlays").get_by_text("Diff").click()
    changes.get_by_text("tls.py").click()
    plan.locator("#overlays").get_by_text("Churn").click()
    plan.keyboard.press("+")
    plan.reload()
    expect(plan.locator("#overlays [aria-pressed=true]")).to_have_text("Churn")
    expect(plan.locator("h2")).to_have_text("server")
    expect(plan.locator("#pin")).to_have_text("tls.py")
    expect(plan.locator("#marker")).to_be_in_viewport()
    expect(plan.locator("#find")).to_have_value("server")
    expect(plan.locator("#zoom-reset")).to_have_text("150%")
    plan.goto(f"{studio_address}#overlay=gone&room=gone&file=%E0&zoom=much")
    expect(plan.locator("h2")).to_have_text("Diff")
    expect(plan).to_have_url(studio_address)


def test_a_room_lists_its_routes(plan):
    plan.locator("#overlays").get_by_text("Routes").click()
    expect(plan.locator(".marked .badge")).to_have_text("2 routes")
    room(plan, "server").click()
    routes = region(plan, "Routes").get_by_role("button")
    expect(routes.locator("code")).to_have_text(["GET /drawings/<img>", "POST /drawings"])
    expect(routes.last).to_contain_text("save_drawing · app.py:10")
    routes.last.click()
    expect(plan.locator("#pin")).to_have_text("app.py")
