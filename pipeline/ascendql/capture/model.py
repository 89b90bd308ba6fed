"""What the rest of the program knows about a capture, whatever its format."""

import re
import threading
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from ascendql.capture.sources import Source
from ascendql.engine.cache import digest
from ascendql.engine.run import Loader


@dataclass(frozen=True)
class Capture:
    """A capture that was found. `metadata` names the small files that identify it; `files` all that it may read.

    With `prefers_raw`, its raw files are read even if it has tables. `broken_tables` says why, if it was not asked for.
    One from an `archive` lies in or below the scratch folder `unpacked`, or has the `error` of unpacking it.
    """

    kind: str
    path: Path
    metadata: tuple[Path, ...]
    files: tuple[Path, ...]
    prefers_raw: bool = False
    broken_tables: str | None = None
    archive: Path | None = None
    unpacked: Path | None = None
    error: str | None = None

    def shown(self, text: object) -> str:
        """A path or a message, with the archive in the place of the scratch folder that the user never sees."""
        return str(text).replace(str(self.unpacked), str(self.archive)) if self.unpacked else str(text)


class Notes:
    """What reading had to repair or do without, counted for `quality`. Loaders add to it from several threads."""

    def __init__(self) -> None:
        self._counts: Counter[tuple[str, str, int | None, str, str | None]] = Counter()
        self._lock = threading.Lock()
        # Those that make the capture partial.
        self.errors: set[str] = set()

    def add(
        self,
        code: str,
        message: str,
        count: int = 1,
        device_id: int | None = None,
        severity: str = "warning",
        concerns: str | None = None,
    ) -> None:
        """`concerns` names the public table that lacks `count` rows because of it, as in `rec_quality`."""
        with self._lock:
            self._counts[code, message, device_id, severity, concerns] += count

    def rows(self) -> list[dict[str, object]]:
        names = ("code", "message", "device_id", "severity", "concerns", "count")
        return [dict(zip(names, (*key, count), strict=True)) for key, count in self._counts.items() if count]


@dataclass(frozen=True)
class Workspace:
    """What a reader works with. Devices in `skipped` failed an earlier attempt and are left out."""

    sources: Mapping[str, Source]
    scratch: Path
    skipped: frozenset[int] = frozenset()
    notes: Notes = field(default_factory=Notes)


@dataclass(frozen=True)
class Reading:
    """An opened capture: its row of `src_capture`, its rows of `src_devices`, and how to load its other sources."""

    facts: Mapping[str, object]
    devices: list[dict[str, object]]
    loaders: Mapping[str, Loader]
    # What a database holds in place of profiler_metadata.json.
    job_metadata: Mapping[str, object] = field(default_factory=dict)


def capture_id(capture: Capture) -> str:
    """A file-safe slug of the name and a hash of the metadata: the same after a move, different for another run."""
    slug = re.sub(r"[^A-Za-z0-9_]+", "-", capture.path.name).strip("-_")[:80] or "capture"
    return f"{slug}-{digest([_head(path) for path in capture.metadata])[:8]}"


def files_fingerprint(files: Iterable[Path]) -> str:
    states = [(path, path.stat()) for path in files if path.exists()]
    return digest([(str(path), state.st_size, state.st_mtime_ns, state.st_ctime_ns) for path, state in states])


def _head(path: Path) -> bytes:
    """Enough of a file to tell it from another; a lone database or trace is its own metadata. Nothing if unreadable."""
    try:
        with path.open("rb") as file:
            return file.read(1 << 20)
    except OSError:
        return b""
