"""A studio of our own on loopback, and a headless Chromium that watches its page for faults."""

import contextlib
import http.client
import json
import re
import signal
import subprocess
import sys
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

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
def watched_page(browser, served, width=1440, height=900):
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
            assert not faults, faults


def press_on(page, canvas, x, y):
    """Put the pointer on a point of the picture, given in the canvas's units, and press."""
    page.mouse.move(*on_screen(page, canvas, x, y))
    page.mouse.down()


def on_screen(page, canvas, x, y):
    frame = page.locator(".frame:visible").bounding_box()
    return frame["x"] + frame["width"] * x / canvas[0], frame["y"] + frame["height"] * y / canvas[1]


def control(page, name, role="button"):
    return page.get_by_role(role, name=name, exact=True)


def downloaded(page, name):
    with page.expect_download() as download:
        control(page, name).click()
    return download.value.suggested_filename, download.value.path().read_bytes()


def containing(text):
    return re.compile(re.escape(text))
