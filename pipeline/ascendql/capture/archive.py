"""Unpacks the archives in which captures travel."""

import lzma
import re
import shutil
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from errno import EDQUOT, ENOSPC
from functools import partial
from pathlib import Path, PureWindowsPath
from typing import IO

from ascendql.errors import CaptureError

ARCHIVE = r"([^.].*?)\.(?:zip|tgz|tar(?:\.gz|\.bz2|\.xz)?)"
MAX_MEMBERS = 200_000
MAX_UNPACKED_BYTES = 200 * 10**9
# zipfile raises RuntimeError for a member with a password or an unknown method of compression.
_BROKEN = (
    tarfile.TarError,
    zipfile.BadZipFile,
    zlib.error,
    lzma.LZMAError,
    EOFError,
    RuntimeError,
    ValueError,
    OSError,
)


def archive_stem(path: Path) -> str | None:
    """The name of an archive without its extensions; None for anything else."""
    found = re.fullmatch(ARCHIVE, path.name, re.IGNORECASE)
    return found[1] if found and path.is_file() else None


def unpack(archive: Path, folder: Path) -> None:
    """Write the regular files of an archive below `folder`. Links and devices are passed over."""
    folder.mkdir(parents=True)
    total = 0
    try:
        for number, (name, size, open_member) in enumerate(_members(archive), 1):
            total += size
            require_within_limits(archive, total, number)
            # This class takes both kinds of slash for separators, and knows drive letters.
            place = PureWindowsPath(name)
            if place.drive or ".." in place.parts:
                raise CaptureError(f"{archive} holds {name!r}, which points outside the archive. Pack it again.")
            if open_member:
                target = folder.joinpath(*place.parts[bool(place.root) :])
                target.parent.mkdir(parents=True, exist_ok=True)
                with open_member() as source, target.open("wb") as copy:
                    shutil.copyfileobj(source, copy)
    except _BROKEN as error:
        if getattr(error, "errno", None) in (ENOSPC, EDQUOT):
            raise
        cause = str(error).splitlines()[0].rstrip(":") if str(error) else "it is cut off"
        raise CaptureError(f"{archive} cannot be unpacked: {cause}. Copy it again, or unpack it yourself.") from None


def require_within_limits(packed: Path, size: int, members: int = 1) -> None:
    if size > MAX_UNPACKED_BYTES or members > MAX_MEMBERS:
        raise CaptureError(
            f"{packed} unpacks to more than the limit of {MAX_UNPACKED_BYTES / 1e9:g} GB or {MAX_MEMBERS:,} members. "
            "Unpack it yourself, and name the result."
        )


def _members(archive: Path) -> Iterator[tuple[str, int, Callable[[], IO[bytes]] | None]]:
    """The name and size of each member and, for a regular file, how to open it."""
    if archive.suffix.lower() == ".zip":
        with zipfile.ZipFile(archive) as zipped:
            for info in zipped.infolist():
                is_folder = info.filename.endswith(("/", "\\"))
                yield info.filename, info.file_size, None if is_folder else partial(zipped.open, info)
    else:
        with tarfile.open(archive) as tar:
            for member in tar:
                yield member.name, member.size, partial(tarfile.ExFileObject, tar, member) if member.isfile() else None
            # The checksum of a compressed archive is tested only when its end is read.
            if tar.fileobj:
                tar.fileobj.read(1 << 20)
