"""Keeps other sites out: a browser lets any page send requests to a loopback port."""

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

LOOPBACK_NAMES = ("127.0.0.1", "localhost", "[::1]")
SAFE_METHODS = ("GET", "HEAD")
POLICY = "default-src 'self'; img-src 'self' data: blob:; base-uri 'none'; frame-ancestors 'none'"
HEADERS = {
    "Content-Security-Policy": POLICY,
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


class OwnPageOnly:
    """Refuses a request for another host, or from another origin, and every WebSocket."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(HEADERS)
            await send(message)

        if scope["type"] == "websocket":
            await send({"type": "websocket.close"})
        elif _is_own(scope["method"], Headers(scope=scope)):
            await self.app(scope, receive, send_with_headers)
        else:
            await PlainTextResponse("The studio answers its own page only.", 403)(scope, receive, send_with_headers)


def _is_own(method: str, headers: Headers) -> bool:
    """The host may have any port, since a tunnel can change it. The origin must have the same."""
    host = headers.get("host", "")
    name, _, port = host.rpartition(":")
    if (name if port.isdigit() else host).lower() not in LOOPBACK_NAMES:
        return False
    return headers["origin"] == f"http://{host}" if "origin" in headers else method in SAFE_METHODS
