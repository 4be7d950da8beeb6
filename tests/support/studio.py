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
PATIENCE = 300_000  # ms; the first search compiles the sampler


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
