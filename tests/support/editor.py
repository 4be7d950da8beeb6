"""An editor, as pygls's own client, talking to `stijl lsp` through its standard input and output."""

import asyncio
import contextlib
import sys

from lsprotocol import types
from pygls.lsp.client import LanguageClient

URI = "file:///nowhere/work.stijl"
DOCUMENT = types.TextDocumentIdentifier(URI)


class Editor:
    def __init__(self):
        self.client, self.published, self.version = LanguageClient("test", "1"), asyncio.Queue(), 0
        self.client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)(lambda sent: self.published.put_nowait(sent))

    async def type(self, text):
        """Replace the text, and wait for its diagnostics."""
        self.version += 1
        if self.version == 1:
            item = types.TextDocumentItem(URI, "stijl", 1, text)
            self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))
        else:
            change = [types.TextDocumentContentChangeWholeDocument(text)]
            document = types.VersionedTextDocumentIdentifier(self.version, URI)
            self.client.text_document_did_change(types.DidChangeTextDocumentParams(document, change))
        return await self.diagnostics()

    async def diagnostics(self):
        sent = await asyncio.wait_for(self.published.get(), 120)
        assert sent.version == self.version
        return list(sent.diagnostics)


@contextlib.asynccontextmanager
async def editing():
    editor = Editor()
    await editor.client.start_io(sys.executable, "-m", "stijl", "lsp")
    try:
        await editor.client.initialize_async(types.InitializeParams(types.ClientCapabilities()))
        editor.client.initialized(types.InitializedParams())
        yield editor
    finally:
        await editor.client.shutdown_async(None)
        editor.client.exit(None)
        await editor.client.stop()
