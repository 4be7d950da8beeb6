"""--watch, which runs a command again whenever a file that it reads changes."""

import contextlib
import logging
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from typing import Annotated

import typer

from stijl.grammar.errors import StijlError

Watch = Annotated[bool, typer.Option("--watch", help="Write OUT again whenever an input changes, until Ctrl-C.")]


def keep_writing(write: Callable[[], object], inputs: Iterable[str | None], out: str | None) -> None:
    """A mistake in an input is reported, and leaves the last good output in place."""
    from stijl.files.atomic import STANDARD
    from stijl.files.watching import changes

    named, notices = [name for name in inputs if name], logging.getLogger("stijl")
    if out in (None, STANDARD) or STANDARD in named:
        raise StijlError("--watch needs files to read and to write", "name the inputs, and the output with -o")
    notices.info("Watching for changes. Ctrl-C stops.")
    with contextlib.suppress(KeyboardInterrupt):
        for _ in changes(lambda: _files_in(named)):
            try:
                with contextlib.suppress(typer.Exit):  # one bad input among several, which has been reported
                    write()
            except StijlError as error:
                print(error.report(), file=sys.stderr)
            else:
                notices.info("%s wrote %s", time.strftime("%X"), out)


def _files_in(inputs: list[str]) -> Iterator[str]:
    from stijl.files.inputs import files_read

    for name in inputs:
        with contextlib.suppress(StijlError):  # reading it will report that
            yield from files_read(name)
