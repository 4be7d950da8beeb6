import asyncio

from lsprotocol import types

import stijl

from support.editor import DOCUMENT, URI, editing
from support.language import LADDER, QUILT, sketch


def in_an_editor(test):
    async def session():
        async with editing() as editor:
            await test(editor)

    return lambda: asyncio.run(session())


def span(diagnostic):
    return diagnostic.range.start.line, diagnostic.range.start.character, diagnostic.range.end.character


def position_after(text, words):
    lines = text[: text.index(words) + len(words)].split("\n")
    return types.Position(len(lines) - 1, len(lines[-1]))


@in_an_editor
async def test_errors_violations_and_conflicts_come_and_go(editor):
    assert await editor.type(LADDER) == []
    (error,) = await editor.type(LADDER.replace("i * step", "i * stpe"))
    assert span(error) == (7, 22, 26) and "did you mean 'step'?" in error.message
    (error,) = await editor.type('composition "🟥" { oops\ncanvas 1 x 1\n}')
    assert span(error) == (0, 19, 23) and error.severity == types.DiagnosticSeverity.Error
    violations = await editor.type(LADDER.replace("to b", "to 450"))
    assert {(each.code, each.range.start.line) for each in violations} == {("hanging-line", 7)}
    assert await editor.type(sketch("grid 50", "vertical at 60..90")) == []
    assert sorted(each.range.start.line for each in await editor.diagnostics()) == [2, 3]
    assert len(await editor.type("")) == 1


@in_an_editor
async def test_formatting_and_the_fix(editor):
    await editor.type(QUILT.replace("  ", " "))
    asked = types.DocumentFormattingParams(DOCUMENT, types.FormattingOptions(2, True))
    (edit,) = await editor.client.text_document_formatting_async(asked)
    assert edit.new_text == QUILT and edit.range.end == types.Position(QUILT.count("\n"), 0)
    await editor.type("sketch {")
    assert await editor.client.text_document_formatting_async(asked) is None

    (violation,) = await editor.type(LADDER.replace("  for", "  horizontal at 50 from a to 490\n  for"))
    context = types.CodeActionContext([violation])
    (action,) = await editor.client.text_document_code_action_async(
        types.CodeActionParams(DOCUMENT, violation.range, context)
    )
    mended = action.edit.changes[URI][0].new_text
    assert "extend" in action.title and stijl.check(stijl.parse(mended))
    assert [line for line in LADDER.splitlines() if line not in mended.splitlines()] == []


@in_an_editor
async def test_completion_and_hover_in_an_unfinished_text(editor):
    text = LADDER.replace("to b\n  }\n}\n", "to \n  }\n  require cou\n  ver")
    await editor.type(text)

    async def offered(words):
        asked = types.CompletionParams(DOCUMENT, position_after(text, words))
        return {item.label for item in await editor.client.text_document_completion_async(asked)}

    async def explained(words):
        hover = await editor.client.text_document_hover_async(types.HoverParams(DOCUMENT, position_after(text, words)))
        return hover and hover.contents.value

    assert {"a", "b", "step", "i", "right"} <= (inside := await offered("from a to ")) and "canvas" not in inside
    assert {"count", "primary", "where", "m"} <= (rule := await offered("require cou")) and not {"i", "fill"} & rule
    assert {"vertical", "for"} <= (start := await offered("cou\n  ver")) and "a" not in start
    assert await offered("# betw") == set()
    assert (await explained("(a + b")).endswith("vertical b at right - a\n```\nb = 500")
    assert (await explained("i * st")).endswith("step = 100")
    assert "Repeats statements" in await explained("  fo")
    assert await explained("600 x 60") is None
