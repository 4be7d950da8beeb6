"""Works, commands and a cluster on loopback, for the tests of files and runs."""

import contextlib
import json
import subprocess
import sys
import time
from pathlib import Path

import stijl
from stijl.grammar.batch import Batch, Composition, Paint, Piece
from stijl.grammar.info import GridPoint, Info
from stijl.grammar.words import BLUE, FILL_AFTER, HORIZONTAL, RED, VERTICAL

PROGRAMS = Path(sys.executable).parent
PAPER = {"style": "paper", "seed": 5}
LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
FEW_WORKS = """sketch {
  canvas 100 x 100
  vertical a at 10..90 step 10 width 2
  red|blue clear from left to a, top to bottom
  white clear from a to right, top to bottom
  require count(lines) == 1
}"""


def work(id="one", at=30.0, **info):
    pieces = [Piece(VERTICAL, at, 0, 80, 4), Piece(HORIZONTAL, 50, at, 100, 3)]
    return Composition.build((100, 80), pieces, [Paint(RED, 0, 0, at, 80)], Info(id, **info))


def works(*ids):
    return Batch.join(work(id, 10.0 + i) for i, id in enumerate(ids))


def detailed_works():
    """Between them they use every field, and one is illegal."""
    info = Info(
        id="één/1",
        title="=構成 'A'",
        year=1935,
        finished=1942,
        state="earlier",
        unit="cm",
        parent="one",
        change="mirror h",
        palette={"red": 0xFF5A1F, "lines": 0x222222},
        meta={"museum": "none"},
        names={"a": GridPoint(0, 1 / 3)},
    )
    pieces = [Piece(VERTICAL, 1 / 3, 0, 2, 0.1, 0.05, 0, FILL_AFTER), Piece(HORIZONTAL, 0.7, 1 / 3, 1, 0.02)]
    detailed = Composition.build((1, 2), pieces, [Paint(BLUE, 0, 0, 1 / 3, 2, 0x0000FE)], info, [GridPoint(1, 1.5)])
    outside = Composition.build((10, 10), [Piece(VERTICAL, 12, -1, 5, 1)], [], Info("outside"))
    return Batch.join([work(), detailed, outside, Composition.build((5, 5), info=Info("bare"))])


def same_works(one, other):
    """As `==`, but quick on many generated works."""
    return one.ids == other.ids and all(
        mine.tolist() == theirs.tolist() if len(mine) < 100 else mine.tobytes() == theirs.tobytes()
        for mine, theirs in zip(one.geometry, other.geometry, strict=True)
    )


def generated(n, **settings):
    return stijl.generate(n=n, **PAPER, **settings)


def contents(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in sorted(folder.rglob("*")) if path.is_file()}


def wait_for(condition, seconds=300):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.005)


@contextlib.contextmanager
def running(program, *arguments, **options):
    command = [PROGRAMS / program, *map(str, arguments)]
    with subprocess.Popen(command, **{"stderr": subprocess.PIPE, "text": True, **options}) as process:
        try:
            yield process
        finally:
            process.kill()


@contextlib.contextmanager
def cluster(folder, workers):
    """The address of a real scheduler, and its worker processes once all have joined."""
    from distributed import Client

    folder.mkdir()
    card, quiet = folder / "scheduler.json", {"stderr": subprocess.DEVNULL, "cwd": folder}
    with contextlib.ExitStack() as stack:
        stack.enter_context(running("dask", "scheduler", *LOOPBACK, "--port", 0, "--scheduler-file", card, **quiet))
        wait_for(lambda: card.exists() and card.read_text().rstrip().endswith("}"))
        address = json.loads(card.read_text())["address"]
        worker = ["worker", address, *LOOPBACK, "--no-nanny", "--nthreads", 1, "--local-directory", folder]
        processes = [stack.enter_context(running("dask", *worker, **quiet)) for _ in range(workers)]
        with Client(address, set_as_default=False) as client:
            wait_for(lambda: len(client.nthreads()) == workers)
        yield address, processes
