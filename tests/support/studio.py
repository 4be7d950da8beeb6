"""A studio of our own on loopback, and a headless Chromium that watches its page for faults."""

import contextlib
import http.client
import io
import json
import re
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
from PIL import Image
from playwright.sync_api import expect, sync_playwright

import stijl

from support.photographs import encoded, rendered

STIJL = Path(sys.executable).with_name("stijl")
QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
PATIENCE = 180_000  # ms; the first search compiles the sampler
NO_SERVER = "Failed to load resource: net::ERR_"

POSTER = """\
# A poster.
composition "Poster" {
  canvas 400 x 500
  vertical   a at 100 width 10  # the spine
  horizontal p at 200 width 10
  horizontal q at 400 width 10 from a to right
  red from left to a, top to p  # warm
}
"""
CANVAS = 400, 500
SKETCH = "sketch {\n  style paper\n  canvas 400 x 300\n  require count(red) >= 1\n}\n"


class Served:
    def __init__(self, process, file):
        self.process, self.file = process, file
        self.address, port = re.search(r"(http://127\.0\.0\.1:(\d+))/", process.stdout.readline()).groups()
        self.port = int(port)

    def request(self, method, path, body=None, **headers):
        with contextlib.closing(http.client.HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE / 1000)) as link:
            link.request(method, path, body, {name.replace("_", "-"): value for name, value in headers.items()})
            response = link.getresponse()
            response.content = response.read()
            return response

    def ask(self, question, **details):
        response = self.request("POST", f"/api/{question}", json.dumps(details), Origin=self.address)
        assert response.status == 200, response.content
        return json.loads(response.content)


@contextlib.contextmanager
def serving(folder, file=None, options=("--port", "0")):
    """Ctrl-C must then close it cleanly."""
    command = [STIJL, "studio", *([file] if file else []), "--no-open", *options]
    process = subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.PIPE, encoding="utf-8")
    try:
        yield Served(process, file and folder / file)
    finally:
        process.send_signal(signal.SIGINT)
        try:
            notices = process.communicate(timeout=60)[1]
        finally:
            process.kill()
        assert "Traceback" not in notices, notices
    assert process.returncode == 0


@contextlib.contextmanager
def chromium(executable):
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=executable, args=QUIET) as browser:
        yield browser


@contextlib.contextmanager
def watched_page(browser, served, width=1440, height=900, excused=()):
    """A page with fresh storage, which must log no error and ask no other host."""
    faults, own = [], (f"{served.address}/", f"blob:{served.address}/", "data:")
    with browser.new_context(viewport={"width": width, "height": height}) as context:
        context.set_default_timeout(PATIENCE)
        context.on("console", lambda message: message.type in ("error", "warning") and faults.append(message.text))
        context.on("weberror", lambda error: faults.append(error.error.stack))
        context.on("request", lambda request: request.url.startswith(own) or faults.append(request.url))
        try:
            yield context.new_page()
        finally:
            assert not [fault for fault in faults if not fault.startswith(excused)], faults


def press_on(page, canvas, x, y):
    """Put the pointer on a point of the picture, given in the canvas's units, and press."""
    page.mouse.move(*on_screen(page, canvas, x, y))
    page.mouse.down()


def on_screen(page, canvas, x, y):
    frame = page.locator(".frame:visible").bounding_box()
    return frame["x"] + frame["width"] * x / canvas[0], frame["y"] + frame["height"] * y / canvas[1]


def drag(page, start, end, canvas=CANVAS):
    press_on(page, canvas, *start)
    page.mouse.move(*on_screen(page, canvas, *end), steps=4)
    page.mouse.up()


def screen_color(page, x, y, canvas=CANVAS):
    left, top = on_screen(page, canvas, x, y)
    shot = page.screenshot(clip={"x": left, "y": top, "width": 1, "height": 1})
    return Image.open(io.BytesIO(shot)).convert("RGB").getpixel((0, 0))


def control(page, name, role="button"):
    return page.get_by_role(role, name=name, exact=True)


def downloaded(page, name):
    with page.expect_download() as download:
        control(page, name).click()
    return download.value.suggested_filename, download.value.path().read_bytes()


def exported(page, title="Export"):
    return stijl.parse(downloaded(page, f"{title} as .stijl")[1].decode())[0]


def legality(page):
    return page.locator(".legality:visible")


def marked_lines(page):
    return page.locator(".lines .problem:visible")


@contextlib.contextmanager
def held_back(page, question):
    """The server hears this question only once the block has ended."""
    page.evaluate(
        """(question) => {
          const [send, gate] = [fetch, new Promise((open) => (window.release = open))];
          window.fetch = (url, init) => Promise.resolve(url.endsWith(question) && gate).then(() => send(url, init));
        }""",
        question,
    )
    yield
    page.evaluate("release()")


def containing(text):
    return re.compile(re.escape(text))


def editor(page):
    return page.locator("textarea:visible")


def click_on(page, x, y):
    page.mouse.click(*on_screen(page, CANVAS, x, y))


def go_to(page, flow):
    control(page, flow, "link").click()
    expect(control(page, flow, "region")).to_be_visible()


def drop(page, name, content):
    transfer = page.evaluate_handle("new DataTransfer()")
    add = "(transfer, [name, bytes]) => transfer.items.add(new File([new Uint8Array(bytes)], name))"
    transfer.evaluate(add, [name, list(content)])
    page.dispatch_event("main", "drop", {"dataTransfer": transfer})


def drop_file(page, path):
    """Drag a file from the disk into the window, as the desktop does."""
    session, files = page.context.new_cdp_session(page), {"items": [], "files": [str(path)], "dragOperationsMask": 1}
    for step in ["dragEnter", "dragOver", "drop"]:
        session.send("Input.dispatchDragEvent", {"type": step, "x": 800, "y": 400, "data": files})


def on_a_wall(text):
    """A picture of 500 x 600 pixels, with the canvas 50 in from each side."""
    return np.pad(rendered(stijl.parse(text), 500), ((50, 50), (50, 50), (0, 0)), constant_values=110)


def read_photograph(page):
    drop(page, "wall.png", encoded(on_a_wall(POSTER)))
    expect(control(page, "Extracted text", "textbox")).to_have_value(containing("id wall"))


def notice(page):
    return page.locator("#notice")


def save_and_wait(page):
    with page.expect_response("**/api/save"):
        page.keyboard.press("Control+s")
    expect(notice(page)).to_contain_text("Saved")


@contextlib.contextmanager
def restartable(browser, folder, file):
    """A page, and a function that stops its studio, does what is to be done meanwhile, and starts another there."""
    with contextlib.ExitStack() as running:
        first = running.enter_context(serving(folder, file))

        def restart(file, meanwhile=lambda: None):
            running.close()
            meanwhile()
            running.enter_context(serving(folder, file, ["--port", str(first.port)]))

        with watched_page(browser, first, excused=NO_SERVER) as page:
            page.goto(first.address)
            control(page, "Score", "status").wait_for()
            yield page, restart
