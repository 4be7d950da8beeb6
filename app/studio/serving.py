"""Runs the studio on a loopback port, until Ctrl-C."""

import contextlib
import errno
import os
import socket
import sys
import threading
import webbrowser
from collections.abc import Iterable
from pathlib import Path

import uvicorn

from stijl.grammar.errors import StijlError
from stijl.studio.compiler import compiling_behind
from stijl.studio.routes import Studio
from stijl.studio.saving import GivenFile
from stijl.studio.styles import Styles

LOOPBACK = "127.0.0.1"
USUAL_PORTS = range(1917, 1932)  # the browser keeps drafts by port, so the same ones are tried each time
ANY_PORT = 0
SWITCH_INTERVAL = 0.0005  # seconds for which a search may hold the interpreter while a keystroke waits


def serve(file: str | None, port: int | None, open_browser: bool, style_files: Iterable[str] = ()) -> None:
    studio = Studio(None if file is None else GivenFile(Path(file)), Styles(style_files))
    with _listening([*USUAL_PORTS, ANY_PORT] if port is None else [port]) as listener:
        address = "http://{}:{}/".format(*listener.getsockname())
        print(f"The studio is at {address} (Ctrl-C closes it)", flush=True)
        sys.setswitchinterval(SWITCH_INTERVAL)
        if open_browser:
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        with contextlib.suppress(KeyboardInterrupt), compiling_behind():
            _Server(studio).run([listener])


def _listening(ports: list[int]) -> socket.socket:
    for port in ports:
        try:
            listener = socket.create_server((LOOPBACK, port))
        except OSError as error:
            reason = "another program is using it" if error.errno == errno.EADDRINUSE else os.strerror(error.errno or 0)
        else:
            listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)  # or each answer waits 40 ms for an ACK
            return listener
    raise StijlError(f"cannot listen on port {port}: {reason}", "leave out --port, and a free one is chosen")


class _Server(uvicorn.Server):
    def __init__(self, studio: Studio) -> None:
        super().__init__(uvicorn.Config(studio.app(), lifespan="off", log_config=None, timeout_graceful_shutdown=2))
        self.studio = studio

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        for halt in self.studio.searches:
            halt.set()
        await super().shutdown(sockets)
