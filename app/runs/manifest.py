"""What a folder of shards says of itself: a manifest of the command, and a log with a line for each finished shard.

A shard is logged after its files have taken their names, so a run that stops at any moment leaves the log true.

polars reads every file in a folder that is not empty. So Parquet shards also carry the manifest, and a complete folder
of them is sealed: an empty file takes the place of the manifest and the log.
"""

import contextlib
import functools
import json
import logging
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from stijl.files.atomic import write_whole
from stijl.files.folders import MANIFEST, SEAL
from stijl.grammar.errors import Place, StijlError

FORMAT, VERSION = "stijl-shards", 1
LOG = "_shards.log"
SEALED_SHARDS, CARRIED = "works-[0-9]*[0-9].parquet", "folder"  # the second is the manifest's key in a shard's record

Command = Mapping[str, Any]  # all that decides what the folder holds


class Shard(NamedTuple):
    number: int
    files: dict[str, int]  # each name and size; the works' own file is first, and there is none if all were repeats
    made: int
    attempts: int
    repeats: int
    whole: bool  # False if the budget ran out in it


def read_manifest(folder: Path) -> dict[str, Any] | None:
    place = Place(str(folder / MANIFEST))
    try:
        stored = json.loads((folder / MANIFEST).read_bytes())
    except (FileNotFoundError, NotADirectoryError):
        if (stored := _carried_manifest(folder)) is None:
            return None
    except OSError as error:
        raise StijlError(f"cannot read this: {error.strerror}", place=place) from None
    except (ValueError, RecursionError):
        raise StijlError("this manifest is not whole JSON", place=place) from None
    match stored:
        case {"format": "stijl-shards", "version": int(version)} if version > VERSION:
            raise StijlError(f"this manifest has format version {version}, which is newer", "upgrade Stijl", place)
        case {"format": "stijl-shards", "command": dict(), "shards": int()}:
            return dict(stored)
    raise StijlError("this is not the manifest of a folder of shards", place=place)


def _carried_manifest(folder: Path) -> Any:
    if (folder / SEAL).is_file():
        from stijl.grammar.formats.parquet import footer_of

        footers = filter(None, map(footer_of, sorted(folder.glob(SEALED_SHARDS), reverse=True)))
        return next((footer.run[CARRIED] for footer in footers if CARRIED in footer.run), None)
    return None


def manifest_of(command: Command, shards: int) -> dict[str, Any]:
    return {"format": FORMAT, "version": VERSION, "command": command, "shards": shards}


def write_manifest(folder: Path, command: Command, shards: int, works: int | None = None) -> None:
    """`works` is how many the folder holds, once it is complete."""
    manifest = manifest_of(command, shards) | {"complete": works is not None, "works": works}
    write_whole(folder / MANIFEST, json.dumps(manifest, indent=2) + "\n")


def require_same_command(folder: Path, command: Command, is_shipped: bool) -> bool:
    """Whether the folder holds this command's run already. It is refused if it holds anything else.

    A run that left no shard, as when an option was mistyped, has no claim on the folder. A run may outlast an
    upgrade, which also fits its style anew if that `is_shipped`.
    """
    place = Place(str(folder))
    names = {path.name for path in folder.iterdir() if not path.name.startswith(".")}
    others = sorted(names - {MANIFEST, LOG, SEAL, "lost+found"})
    if (manifest := read_manifest(folder)) is None:
        if others:
            hint = f"shards need a folder of their own; for a file each, write '{folder / '{id}.png'}'"
            raise StijlError(f"this folder holds other files, such as {others[0]}", hint, place)
        return False
    before, now = manifest["command"], json.loads(json.dumps(command))
    # The keys that tell repeats differ between versions.
    if before.get("stijl") not in (None, now["stijl"]) and not now["unique"]:
        before |= {key: now[key] for key in ("stijl", *["style-digest"] * is_shipped)}
    if changed := [key for key in {**before, **now} if before.get(key) != now.get(key)]:
        if not others:
            return False
        was, is_now = (json.dumps(given.get(changed[0])) for given in (before, now))
        change = f"was {was}, and is now {is_now}" if len(was + is_now) < 100 else "differs"
        hint = "to carry on, give the same command as before; else choose another folder"
        raise StijlError(f"this folder holds a different run: '{changed[0]}' {change}", hint, place)
    return True


@contextlib.contextmanager
def locked_log(folder: Path) -> Iterator[BinaryIO]:
    """The log, for this process alone. The system lifts the lock when the process ends, however it does."""
    with (folder / LOG).open("a+b", buffering=0) as log:
        if sys.platform != "win32":
            import fcntl

            try:
                fcntl.lockf(log, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except (BlockingIOError, PermissionError):
                raise StijlError("another run is writing to this folder", place=Place(str(folder))) from None
            except OSError:
                logging.getLogger("stijl").debug("This file system has no locks.")
        yield log


def logged_shards(log: BinaryIO) -> dict[int, Shard]:
    """The last entry of each shard. A line that a kill or a full disk cut short is passed over."""
    shards = {}
    log.seek(0)
    for line in log.read().splitlines():
        with contextlib.suppress(ValueError, TypeError, RecursionError):
            shard = Shard(**json.loads(line))
            if [*map(type, shard)] == [int, dict, int, int, int, bool] and all(Path(n).name == n for n in shard.files):
                shards[shard.number] = shard
    return shards


def log_shard(log: BinaryIO, shard: Shard) -> None:
    line = json.dumps(shard._asdict()).encode() + b"\n"
    if end := log.seek(0, 2):
        log.seek(end - 1)
        line = line if log.read(1) == b"\n" else b"\n" + line
    while line:
        line = line[log.write(line) :]


def is_intact(folder: Path, shard: Shard) -> bool:
    paths = {folder / name: size for name, size in shard.files.items()}
    return shard.whole and all(path.is_file() and path.stat().st_size == size for path, size in paths.items())


def seal(folder: Path) -> None:
    """Unless no shard carries the manifest, as in a folder that the first release completed."""
    (folder / SEAL).touch()
    for name in (MANIFEST, LOG) if _carried_manifest(folder) else (SEAL,):
        (folder / name).unlink(missing_ok=True)


def finished_shards(folder: Path) -> list[Path]:
    """The files that hold a folder's works, in order."""
    if not (folder / MANIFEST).is_file():
        paths, manifest = sorted(folder.glob(SEALED_SHARDS)), read_manifest(folder)
        if manifest and len(paths) < manifest["shards"] and not manifest["command"].get("unique"):
            _mention_unfinished(folder, len(paths), manifest["shards"])
        return paths
    with (folder / LOG).open("rb") as log:
        shards = logged_shards(log)
    if (manifest := read_manifest(folder)) and (whole := sum(s.whole for s in shards.values())) < manifest["shards"]:
        _mention_unfinished(folder, whole, manifest["shards"])
    return [folder / next(iter(shard.files)) for _, shard in sorted(shards.items()) if shard.files]


@functools.cache
def _mention_unfinished(folder: Path, whole: int, shards: int) -> None:
    logging.getLogger("stijl").warning(f"{folder}: this run is unfinished, with {whole:,} of its {shards:,} shards.")
