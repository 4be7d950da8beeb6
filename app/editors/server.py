"""The language server: `analysis`, in the terms of the Language Server Protocol."""

import asyncio
import contextlib
import re
from collections.abc import Sequence

from lsprotocol import types
from pygls.lsp.server import LanguageServer

import stijl
from stijl.editors import analysis
from stijl.editors.analysis import Problem
from stijl.grammar.errors import StijlError
from stijl.grammar.language.blocks import split_lines

PAUSE = 0.3  # seconds without an edit, after which a sketch is searched for conflicts
MOST_PROBLEMS = 200

server = LanguageServer("stijl", stijl.__version__, types.TextDocumentSyncKind.Full)


def serve() -> None:
    analysis.problems_in("composition { canvas 1 x 1 }")  # so that the first edit need not wait for imports
    server.start_io()


@server.feature(types.TEXT_DOCUMENT_DID_OPEN)
async def opened(parameters: types.DidOpenTextDocumentParams) -> None:
    await _diagnose(parameters.text_document.uri)


@server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
async def changed(parameters: types.DidChangeTextDocumentParams) -> None:
    await _diagnose(parameters.text_document.uri)


@server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
def closed(parameters: types.DidCloseTextDocumentParams) -> None:
    _latest.pop(parameters.text_document.uri, None)
    server.text_document_publish_diagnostics(types.PublishDiagnosticsParams(parameters.text_document.uri, []))


@server.feature(types.TEXT_DOCUMENT_FORMATTING)
def formatting(parameters: types.DocumentFormattingParams) -> list[types.TextEdit] | None:
    text = _text_of(parameters.text_document.uri)
    with contextlib.suppress(StijlError):  # its diagnostics say why
        return _edits(text, stijl.format_source(text))
    return None


@server.feature(types.TEXT_DOCUMENT_COMPLETION)
def completion(parameters: types.CompletionParams) -> list[types.CompletionItem]:
    text = _text_of(parameters.text_document.uri)
    words = analysis.words_at(text, *_line_and_column(text, parameters.position))
    return [types.CompletionItem(word, detail=remark) for word, remark in words.items()]


@server.feature(types.TEXT_DOCUMENT_HOVER)
def hover(parameters: types.HoverParams) -> types.Hover | None:
    text = _text_of(parameters.text_document.uri)
    explanation = analysis.explanation_at(text, *_line_and_column(text, parameters.position))
    return types.Hover(types.MarkupContent(types.MarkupKind.Markdown, explanation)) if explanation else None


@server.feature(types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions([types.CodeActionKind.QuickFix]))
def code_action(parameters: types.CodeActionParams) -> list[types.CodeAction]:
    """Editors ask at every move of the cursor, so a fix is searched for only on a line that has a violation."""
    uri, first, last = parameters.text_document.uri, parameters.range.start.line + 1, parameters.range.end.line + 1
    text = _text_of(uri)
    lines = [p.place.line for p in analysis.problems_in(text) if p.code and first <= p.place.line <= last]
    if not (mend := analysis.mend_at(text, lines[0]) if lines else None):
        return []
    edit = types.WorkspaceEdit(changes={uri: _edits(text, mend.text)})
    return [types.CodeAction(f"Fix: {mend.title}", types.CodeActionKind.QuickFix, is_preferred=True, edit=edit)]


_latest: dict[str, str] = {}  # by URI: the text that was last diagnosed


async def _diagnose(uri: str) -> None:
    if uri not in server.workspace.text_documents or _latest.get(uri) is (text := _text_of(uri)):
        return  # edits came faster than they were answered, and an earlier turn took the last of them
    _latest[uri] = text
    _publish(uri, text, problems := analysis.problems_in(text))
    if not problems and "sketch" in text.lower():
        await asyncio.sleep(PAUSE)
        if _latest.get(uri) is text and (conflicts := analysis.conflicts_in(text)):
            _publish(uri, text, conflicts)


def _publish(uri: str, text: str, problems: Sequence[Problem]) -> None:
    lines, diagnostics = split_lines(text), []
    for place, message, hint, code in problems[:MOST_PROBLEMS]:
        line = min(max(place.line, 1), len(lines)) - 1
        start = min(max(place.column, 1) - 1, len(lines[line]))
        extent = re.match(r"[^#]*[^#\s]" if code else r"[\w.%]+|.", lines[line][start:])  # a statement, or a word
        where = _range(lines, (line, start), (line, start + (extent.end() if extent else 0)))
        severity = types.DiagnosticSeverity.Warning if code else types.DiagnosticSeverity.Error
        words = f"{message}\nhint: {hint}" if hint else message
        diagnostics.append(types.Diagnostic(where, words, severity, code or None, source="stijl"))
    version = server.workspace.get_text_document(uri).version
    server.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, diagnostics, version))


def _text_of(uri: str) -> str:
    return server.workspace.get_text_document(uri).source


def _line_and_column(text: str, position: types.Position) -> tuple[int, int]:
    lines = [f"{line}\n" for line in split_lines(text)]
    own = server.workspace.position_codec.position_from_client_units(lines, position)
    return own.line + 1, own.character + 1


def _range(lines: list[str], start: tuple[int, int], end: tuple[int, int]) -> types.Range:
    """From characters to the client's units, which are mostly those of UTF-16."""
    units = server.workspace.position_codec.client_num_units
    return types.Range(*(types.Position(line, units(lines[line][:column])) for line, column in (start, end)))


def _edits(old: str, new: str) -> list[types.TextEdit]:
    if new == old:
        return []
    lines = re.split(r"\r\n|\r|\n", old)
    return [types.TextEdit(_range(lines, (0, 0), (len(lines) - 1, len(lines[-1]))), new)]
