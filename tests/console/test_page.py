"""The operator's page and the visitors' pad, in headless Chromium."""

import select
import shutil
import socket
import socketserver
import threading
import tomllib
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from PIL import Image
from playwright.sync_api import expect, sync_playwright

from console.served import HOME, STRANGER, Served
from desirelines.console.portraits import SIZES
from desirelines.settings.faders import faders
from pieces import PATIENCE, eventually

FLAGS = (
    "--disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync"
)
MARKUP = "<img src=x onerror=alert(1)>"
SETTINGS = """# The hall's own file.
[look]
glow = 1.5  # for the dark wall

[network]
visitors = true

[hands]
corners = [[1, 1], [0, 1], [0, 0], [1, 0]]  # the tracker hangs upside down
"""
expect.set_options(timeout=PATIENCE * 1000)


@pytest.fixture(scope="module")
def browser(need):
    need("chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=FLAGS.split()
        )


@pytest.fixture(scope="module")
def piece(tmp_path_factory):
    data = tmp_path_factory.mktemp("data")
    (data / "settings.toml").write_text(SETTINGS)
    with Served(data) as piece:
        yield piece


@contextmanager
def opened(browser, port, path="/", size=(1000, 700), **options):
    viewport = dict(zip(("width", "height"), size, strict=True))
    with browser.new_context(viewport=viewport, **options) as context:
        page, faults = context.new_page(), []
        page.set_default_timeout(PATIENCE * 1000)
        page.on("pageerror", lambda error: faults.append(error))
        page.goto(f"http://{HOME}:{port}{path}")
        yield page
        assert not faults


@pytest.fixture(scope="module")
def page(browser, piece):
    with opened(browser, piece.web) as page:
        expect(page.locator("#preview p")).to_be_empty()
        yield page


@contextmanager
def serving(handler):
    with ThreadingHTTPServer((HOME, 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield server.server_address[1]
        server.shutdown()


def as_stranger(port):
    """A relay, since a browser cannot be told which address to come from."""

    class Relay(socketserver.BaseRequestHandler):
        def handle(self):
            with socket.create_connection((HOME, port), None, (STRANGER, 0)) as out:
                other = {out: self.request, self.request: out}
                with suppress(OSError):
                    while data := (end := select.select([*other], [], [])[0][0]).recv(65536):
                        other[end].sendall(data)

    return serving(Relay)


def tab(page, name):
    page.click(f"nav [value={name}]")


def control(page, address, part):
    return page.locator(f'.control[data-address="{address}"] {part}')


def drag(page, element, start, end):
    element.scroll_into_view_if_needed()
    box = element.bounding_box()
    for (x, y), then in ((start, page.mouse.down), (end, page.mouse.up)):
        page.mouse.move(box["x"] + x * box["width"], box["y"] + y * box["height"], steps=3)
        then()


def test_every_live_setting_has_a_control(page):
    shown = page.eval_on_selector_all("#play .control", "all => all.map(e => e.dataset.address)")
    assert sorted(shown) == sorted(faders())


def test_a_fader_is_heard_over_osc_and_osc_moves_the_fader(page, piece):
    tab(page, "play")
    slider = control(page, "/look/exposure", "[type=range]")
    drag(page, slider, (0.2, 0.5), (0.5, 0.5))
    eventually(lambda: piece.peer.get("/look/exposure") == pytest.approx(4, abs=0.1))
    piece.peer.send("/look/exposure", 2.0)
    expect(slider).to_have_value("0.25")
    field = control(page, "/look/exposure", "[type=number]")
    expect(field).to_have_value("2")
    field.fill("99")
    field.press("Enter")
    expect(field).to_have_value("8")


def test_transport_switches_and_choices_go_both_ways(page, piece):
    hold = page.locator('[data-address="/life/hold"]')
    hold.click()
    eventually(lambda: piece.peer.get("/life/hold"))
    expect(hold).to_have_attribute("aria-pressed", "true")
    piece.peer.send("/life/hold", 0)
    expect(hold).to_have_attribute("aria-pressed", "false")
    page.click('[data-address="/step"]')
    expect(page.locator("#life")).to_contain_text("step 1 ")
    tab(page, "play")
    control(page, "/look/palette", "button:text('glacier')").click()
    eventually(lambda: piece.peer.get("/look/palette") == "glacier")


def test_a_click_on_the_preview_lands_in_the_world_whatever_the_trackers_calibration(page, piece):
    box = page.locator("#preview").bounding_box()
    world = box["height"] * 1.5  # the strip is to its right
    page.mouse.move(box["x"] + world * 4.5 / 9, box["y"] + box["height"] * 0.5 / 6)
    page.mouse.down()
    piece.hears("A wall at column 4, row 0")
    page.mouse.up()


def test_keystone_and_faders_are_saved_and_the_files_comments_stay(page, piece):
    tab(page, "screen")
    drag(page, page.locator("#keystone"), (0.01, 0.01), (0.11, 0.21))
    control(page, "/screen/flip", "button:text('vertical')").click()
    page.click("#save-screen")
    expect(page.locator("#notice")).to_contain_text("Saved screen.corners, screen.flip")
    piece.peer.send("/look/glow", 2.5)
    tab(page, "play")
    expect(control(page, "/look/glow", "[type=number]")).to_have_value("2.5")
    page.click("#save")
    expect(page.locator("#notice")).to_contain_text("look.glow")
    text = (piece.data / "settings.toml").read_text()
    assert "# The hall's own file." in text
    assert "glow = 2.5  # for the dark wall" in text
    saved = tomllib.loads(text)
    assert saved["screen"]["corners"][0] == pytest.approx([0.1, 0.2], abs=0.01)
    assert saved["screen"]["flip"] == "vertical"
    assert not {"osc", "console"} & saved.keys()


def test_preset_names_and_addresses_appear_as_text(page, piece):
    tab(page, "play")
    page.fill("#preset-name", "dusk")
    page.click("#store")
    expect(page.locator("#presets")).to_contain_text("dusk")
    (piece.data / "presets" / f"{MARKUP}.toml").write_text("look.glow = 0.25")
    page.locator("#presets").get_by_text(MARKUP).click()
    eventually(lambda: piece.peer.get("/look/glow") == 0.25)
    page.fill("#preset-name", MARKUP)
    page.click("#store")
    expect(page.locator("#notice")).to_contain_text(f"{MARKUP}' cannot be")
    tab(page, "monitor")
    piece.peer.send(f"/{MARKUP}", MARKUP)
    expect(page.locator("#heard")).to_contain_text(f"/{MARKUP} '{MARKUP}'")
    assert not page.locator("img[onerror]").count()


def test_a_visitor_builds_a_wall_from_a_phone_and_sees_no_console(browser, piece):
    phone = {"size": (390, 844), "has_touch": True, "is_mobile": True}
    with as_stranger(piece.web) as port, opened(browser, port, "/pad", **phone) as pad:
        expect(pad.locator("#world p")).to_be_empty()
        box = pad.locator("#world").bounding_box()
        assert (box["width"], box["height"]) == pytest.approx((390, 260), abs=2)
        finger = {"x": box["x"] + 390 * 6.5 / 9, "y": box["y"] + 260 * 5.5 / 6}
        screen = pad.context.new_cdp_session(pad)
        screen.send("Input.dispatchTouchEvent", {"type": "touchStart", "touchPoints": [finger]})
        piece.hears("A wall at column 6, row 5")
        screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        eventually(lambda: piece.peer.get("/state/hands") == 0)
        assert pad.goto(f"http://{HOME}:{port}/").status == 403


def test_another_sites_page_can_neither_read_nor_control_it(browser, piece):
    class Site(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.end_headers()

    attempts = """async (at) => Promise.all([
        fetch(`http://${at}/status`).then(() => "read", () => "refused"),
        ...["/", "/console/line", "/pad/line"].map((path) => new Promise((end) => Object.assign(
            new WebSocket(`ws://${at}${path}`),
            {onopen: () => end("open"), onerror: () => end("refused")}))),
        new Promise((end) => Object.assign(new Image(), {
            onload: () => end("seen"), onerror: () => end("refused"),
            src: `http://${at}/console/icon.svg`})),
    ])"""
    with serving(Site) as port, opened(browser, port) as site:
        assert site.evaluate(attempts, f"{HOME}:{piece.web}") == ["refused"] * 5
        site.goto(f"http://{HOME}:{piece.web}/status")
        assert site.evaluate(attempts, f"{HOME}:{piece.web}") == ["read", *["open"] * 3, "seen"]


def test_a_finished_life_is_listed_with_its_portrait_and_can_be_downloaded(page, piece):
    page.click('[data-address="/life/next"]')
    piece.hears("Life 6 has ended")
    tab(page, "lives")
    expect(page.locator("#life-6")).to_contain_text("cut short")
    with page.expect_download() as download:
        page.click("#life-6 button")
    tab(page, "play")
    with Image.open(download.value.path()) as portrait:
        assert portrait.size == SIZES["png"][0]
        assert portrait.text["Description"].startswith("Life 6")
        assert portrait.convert("L").getextrema()[1] > 100
    assert page.evaluate("document.querySelector('#life-6 img').naturalWidth") == 420


def test_the_archive_turns_to_a_life_by_its_number(page, piece):
    tab(page, "lives")
    with page.expect_response("**/console/lives?before=4") as answer:
        page.fill("#from-life", "3")
        page.keyboard.press("Enter")
    assert answer.value.json()["older"] == [], "imagined lives are not listed"
    page.click("#newest")
    expect(page.locator("#from-life")).to_have_value("")


def test_the_page_finds_the_piece_again_after_a_restart(page, piece, tmp_path):
    """It ends the module's piece, so it comes last."""
    tab(page, "play")
    piece.process.kill()
    expect(page.locator("#life")).to_have_text("looking for the piece")

    def port_is_free():
        with suppress(OSError), socket.create_server((HOME, piece.web)):
            return True

    eventually(port_is_free)
    with Served(tmp_path, "--set", "look.exposure=6", web=piece.web) as again:
        slider = control(page, "/look/exposure", "[type=range]")
        expect(slider).to_have_value("0.75")
        expect(page.locator("#preview p")).to_be_empty()
        drag(page, slider, (0.7, 0.5), (0, 0.5))
        eventually(lambda: again.peer.get("/look/exposure") == 0)
