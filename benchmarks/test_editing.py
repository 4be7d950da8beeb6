"""How long the language server takes from an edit to its diagnostics, as a client sees it."""

import asyncio
import statistics
import time

import pytest

from support.editor import editing
from support.language import LADDER, QUILT


@pytest.mark.parametrize("text", [LADDER, QUILT, LADDER * 12], ids=["composition", "sketch", "twelve compositions"])
def test_an_edit_is_answered_in_50_ms(text):
    async def waits():
        async with editing() as editor:
            for number in range(100):
                began = time.perf_counter()
                await editor.type(text.replace(" 100", f" {100 + number}", 1))
                yield 1000 * (time.perf_counter() - began)

    async def gathered():
        return [wait async for wait in waits()]

    times = asyncio.run(gathered())
    print(f"\nfirst {times[0]:.1f} ms, median {statistics.median(times):.1f} ms, then at most {max(times[1:]):.1f} ms")
    assert statistics.median(times) < 50
