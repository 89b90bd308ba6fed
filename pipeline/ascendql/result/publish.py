"""Replaces a result whole or not at all.

A run works in a hidden folder beside OUT, under a lock, and ends by exchanging its new result with the old one.
"""

import ctypes
import os
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from ascendql.engine.quoting import require_plain_path
from ascendql.errors import ResultError
from ascendql.result.manifest import MANIFEST, Manifest, is_result, read_manifest

_AT_FDCWD, _RENAME_EXCHANGE = -100, 2


@dataclass(frozen=True)
class Staging:
    """`new` becomes OUT, and `scratch` holds temporary files. `previous` describes what OUT holds now."""

    out: Path
    new: Path
    scratch: Path
    previous: Manifest | None

    def keep(self, files: Iterable[str]) -> None:
        """Carry files over from the present result."""
        for file in files:
            (self.new / file).parent.mkdir(parents=True, exist_ok=True)
            try:
                os.link(self.out / file, self.new / file, follow_symlinks=False)
            except (OSError, NotImplementedError):
                shutil.copy2(self.out / file, self.new / file, follow_symlinks=False)

    def take(self, folder: Path, files: Iterable[str]) -> None:
        """Move in files that were written below `folder`."""
        for file in files:
            (self.new / file).parent.mkdir(parents=True, exist_ok=True)
            (folder / file).replace(self.new / file)

    def publish(self) -> None:
        if self.previous is not None:
            # Keep the files that the user put into the result, such as notes or a cut of the trace.
            ours = {MANIFEST, *self.previous.all_files(), *list_files(self.new)}
            self.keep(file for file in list_files(self.out) if file not in ours)
        if not self.out.exists():
            self.new.rename(self.out)
        elif not _exchange(self.new, self.out):
            self.out.rename(self.new.with_name("old"))
            self.new.rename(self.out)


def list_files(folder: Path) -> list[str]:
    """A link to a folder counts as a file."""
    found = []
    with suppress(FileNotFoundError, PermissionError), os.scandir(folder) as entries:
        for entry in entries:
            if entry.is_dir(follow_symlinks=False):
                found += [f"{entry.name}/{file}" for file in list_files(folder / entry.name)]
            else:
                found.append(entry.name)
    return sorted(found)


@contextmanager
def staging(out: Path, inputs: Iterable[Path]) -> Iterator[Staging]:
    """Lock OUT and give a folder in which to build the new result. That folder is removed when the block ends."""
    out = out.resolve()
    require_plain_path(out)
    for path in inputs:
        if path.resolve().is_relative_to(out):
            raise ResultError(f"{out} holds the capture {path}, and a run replaces it. Choose another folder with -o.")
    if Path.cwd().is_relative_to(out) or os.path.ismount(out):
        raise ResultError(
            f"{out} is the working directory or a mount point, and cannot be replaced. Name a folder in it."
        )
    work = out.with_name(f".{out.name}.ascendql")
    try:
        work.mkdir(parents=True, exist_ok=True)
        lock = FileLock(work / "lock", timeout=0).acquire()
    except Timeout:
        raise ResultError(
            f"another run is writing {out}: it holds the lock {work / 'lock'}. "
            "Wait for it, or choose another folder with -o."
        ) from None
    except OSError as error:
        raise ResultError(
            f"cannot write beside {out}: the lock {work / 'lock'} cannot be made ({error.strerror}). "
            "Choose another folder with -o."
        ) from error
    with lock:
        try:
            _recover(work, out)
            (work / "new").mkdir()
            (work / "scratch").mkdir()
            yield Staging(out, work / "new", work / "scratch", _replaceable(out))
        finally:
            _recover(work, out)
            shutil.rmtree(work, ignore_errors=True)


def _recover(work: Path, out: Path) -> None:
    """Clear up after a run. If it was killed between the two renames in `publish`, put the old result back."""
    if (work / "old").exists() and not out.exists():
        (work / "old").rename(out)
    for name in ("new", "old", "scratch"):
        shutil.rmtree(work / name, ignore_errors=True)


def _replaceable(out: Path) -> Manifest | None:
    if is_result(out):
        return read_manifest(out)
    if out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise ResultError(
            f"{out} is neither empty nor an ascendql result, so it is left alone. Choose another with -o."
        )
    return None


def _exchange(left: Path, right: Path) -> bool:
    """Swap two folders in one step. False where the system or the file system, such as NFS, cannot."""
    rename = getattr(ctypes.CDLL(None), "renameat2", None) if sys.platform == "linux" else None
    paths = os.fsencode(left), os.fsencode(right)
    return rename is not None and rename(_AT_FDCWD, paths[0], _AT_FDCWD, paths[1], _RENAME_EXCHANGE) == 0
