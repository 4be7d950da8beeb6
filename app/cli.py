"""The `stijl` program: gathers the commands, and turns errors into messages and exit statuses."""

import atexit
import contextlib
import dataclasses
import functools
import gc
import importlib
import inspect
import logging
import os
import signal
import sys
from collections.abc import Callable, Iterator
from typing import Annotated, Any

import typer

import stijl
from stijl.files.progress import progress
from stijl.files.standard import reopen_standard_streams
from stijl.grammar import waiting
from stijl.grammar.errors import StijlError
from stijl.grammar.inputs import protecting

COMMANDS = [
    *("generate", "check", "render", "convert", "describe", "score", "extract", "report", "studio"),
    *("fmt", "vary", "solve", "transform", "compare", "fit", "realism", "train", "reproduce", "lsp"),
]
EDITORS = ("fmt", "studio")  # the commands whose job is to write the files that they read


@contextlib.contextmanager
def quiet_on_closed_pipe() -> Iterator[None]:
    """End as `cat` does under `| head`. Typer would exit with 1, which here means that a work is illegal."""
    try:
        try:
            yield
        finally:
            sys.stdout.flush()
    except BrokenPipeError:
        raise typer.Exit(141) from None


def with_option_groups(command: Callable[..., None]) -> Callable[..., None]:
    """Spread each dataclass parameter of a command into options, so that commands can share a group of them."""
    parameters = inspect.signature(command).parameters
    groups: dict[str, Any] = {n: p.annotation for n, p in parameters.items() if dataclasses.is_dataclass(p.annotation)}
    members = {name: inspect.signature(group).parameters for name, group in groups.items()}

    @functools.wraps(command)
    def spread(**options: Any) -> None:
        grouped = {name: groups[name](**{field: options.pop(field) for field in members[name]}) for name in groups}
        with quiet_on_closed_pipe(), contextlib.nullcontext() if command.__name__ in EDITORS else protecting():
            command(**options, **grouped)

    flat = [p for name in parameters for p in members.get(name, {name: parameters[name]}).values()]
    spread.__signature__ = inspect.Signature([p.replace(kind=p.KEYWORD_ONLY) for p in flat])  # type: ignore[attr-defined]
    spread.__annotations__ = {p.name: p.annotation for p in flat}
    return spread


def show_version(asked: bool) -> None:
    if asked:
        print(f"stijl {stijl.__version__}")
        raise typer.Exit


def stijl_program(
    version: Annotated[bool, typer.Option("--version", help="Show the version.", callback=show_version)] = False,
) -> None:
    """Write, generate and validate neo-plastic (Mondrian) compositions."""


def build_program(names: list[str]) -> typer.Typer:
    program = typer.Typer(
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    program.callback()(stijl_program)
    for name in names:
        program.command(name)(with_option_groups(getattr(importlib.import_module(f"stijl.commands.{name}"), name)))
    return program


def main() -> None:
    # Readers and imports make many small objects and no garbage; collecting as usual takes up to a third of their time.
    gc.set_threshold(300_000)
    atexit.register(gc.freeze)  # or Python ends by searching all of numba's objects for cycles, which takes 0.1 s
    # Once glibc has freed a block this large, it keeps smaller ones for reuse, and does not fetch fresh pages for each.
    bytes(31 * 2**20)
    reopen_standard_streams()
    logging.basicConfig(format="%(message)s")
    logging.getLogger("stijl").setLevel(logging.INFO)
    waiting.progress = progress
    # BLAS threads take longer to start than Stijl's small products take to run.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Unwinding, as on Ctrl-C, removes any partial file.
    signal.signal(signal.SIGTERM, lambda number, frame: sys.exit(128 + number))
    named = [name for name in sys.argv[1:2] if name in COMMANDS]
    try:
        build_program(named or COMMANDS)(prog_name="stijl")
    except StijlError as error:
        print(error.report(), file=sys.stderr)
        sys.exit(error.status)
