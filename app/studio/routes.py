"""The page's files, and the questions that it may ask: each is a POST to /api/NAME, whose JSON is the arguments."""

import asyncio
import functools
import mimetypes
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

import anyio.to_thread
import orjson
import pydantic
from starlette.applications import Starlette
from starlette.requests import ClientDisconnect, Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

from stijl.grammar.errors import StijlError
from stijl.grammar.words import COLORS
from stijl.studio import edits, exports, facts, galleries, problems, readings, variations, views
from stijl.studio.examples import examples
from stijl.studio.guards import OwnPageOnly
from stijl.studio.limits import MAX_PHOTOGRAPH_BYTES, MAX_REQUEST_BYTES, MAX_TEXT_BYTES
from stijl.studio.photographs import Photographs
from stijl.studio.saving import GivenFile
from stijl.studio.styles import Styles

PAGE = Path(__file__).with_name("page")

Job = Callable[..., views.Answer | bytes]

_typed = pydantic.validate_call(config=pydantic.ConfigDict(arbitrary_types_allowed=True, allow_inf_nan=False))


class Studio:
    def __init__(self, file: GivenFile | None, styles: Styles) -> None:
        self.file, self.styles, self.photographs = file, styles, Photographs()
        self.gallery = _typed(galleries.Galleries(styles).gallery)
        self.searches: set[threading.Event] = set()  # setting one halts its search

    def app(self) -> ASGIApp:
        mimetypes.add_type("text/javascript", ".js")  # Windows may have another type on record
        jobs: list[Job] = [self.start, self.read, self.save, views.view]
        jobs += [edits.move, edits.erase, edits.draw, edits.recolor, edits.recolor_line, edits.weave, edits.inset]
        jobs += [edits.cut, edits.fix]
        jobs += [readings.settle, readings.tidy, readings.resize, readings.turn, readings.restore]
        jobs += [self.photographs.holds, self.photographs.preview, self.photographs.extract, self.photographs.report]
        in_a_style: list[Job] = [facts.facts, facts.surprises, variations.vary, exports.export, exports.export_all]
        named = {job.__name__: _typed(job) for job in jobs}
        named |= {job.__name__: functools.partial(_typed(job), self.styles) for job in in_a_style}
        endpoints = {name: functools.partial(_ask, job) for name, job in named.items()} | {"gallery": self._search}
        routes = [
            *(Route(f"/api/{name}", endpoint, methods=["POST"]) for name, endpoint in endpoints.items()),
            Route("/api/upload", self._upload, methods=["POST"], max_body_size=MAX_PHOTOGRAPH_BYTES),
            Mount("/", StaticFiles(directory=PAGE, html=True)),
        ]
        malformed = (pydantic.ValidationError, ClientDisconnect)
        handlers: dict[Any, Any] = dict.fromkeys(malformed, _bad_request)
        return OwnPageOnly(Starlette(routes=routes, exception_handlers=handlers, max_body_size=MAX_REQUEST_BYTES))

    def start(self) -> views.Answer:
        return {
            "file": self.file and self.file.read(),
            "examples": examples(),
            "styles": self.styles.names,
            "colors": COLORS,
            "maxTextBytes": MAX_TEXT_BYTES,
            "maxPhotographBytes": MAX_PHOTOGRAPH_BYTES,
        }

    def read(self, path: str) -> views.Answer:
        return self._file_at(path).read()

    def save(self, path: str, text: str, stamp: str | None = None) -> views.Answer:
        return self._file_at(path).save(text, stamp)

    def _file_at(self, path: str) -> GivenFile:
        """A page names its file, since it may have been opened by an earlier studio on this port."""
        if self.file is None or path != str(self.file.path):
            now = f"on {self.file.path}" if self.file else "with no file"
            hint = f"start it on {path} again; this page keeps your text"
            raise StijlError(f"nothing was saved, since the studio now runs {now}", hint)
        return self.file

    async def _upload(self, request: Request) -> Response:
        return await _answer(self.photographs.add, await request.body())

    async def _search(self, request: Request) -> Response:
        """The page cancels a search by hanging up."""
        arguments, halt = await _arguments(request), threading.Event()
        hanging_up = asyncio.ensure_future(request.receive())
        hanging_up.add_done_callback(lambda _: halt.set())
        self.searches.add(halt)
        try:
            return await _answer(functools.partial(self.gallery, halt, **arguments))
        finally:
            hanging_up.cancel()
            self.searches.discard(halt)


_ARGUMENTS = pydantic.TypeAdapter(dict[str, Any])


async def _arguments(request: Request) -> dict[str, Any]:
    return _ARGUMENTS.validate_json(await request.body())


async def _ask(job: Job, request: Request) -> Response:
    return await _answer(functools.partial(job, **await _arguments(request)))


async def _answer(job: Job, *arguments: object) -> Response:
    """A mistake in a text is an answer like any other, since most texts are half typed."""
    try:
        answer = await anyio.to_thread.run_sync(job, *arguments, abandon_on_cancel=True)
    except StijlError as error:
        answer = {"failed": True, "problems": problems.of_error(error)}
    if isinstance(answer, bytes):
        return Response(answer, media_type="application/octet-stream")
    return Response(orjson.dumps(answer, option=orjson.OPT_SERIALIZE_NUMPY), media_type="application/json")


def _bad_request(request: Request, error: Exception) -> Response:
    return PlainTextResponse("The studio does not understand this request.", 400)
