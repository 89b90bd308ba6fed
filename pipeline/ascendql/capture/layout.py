"""Which files of a capture are read. A folder may hold the same run in several forms; the richest is chosen here."""

import re
from dataclasses import dataclass, replace
from pathlib import Path

from ascendql.capture.database import database_logs
from ascendql.capture.model import Capture
from ascendql.capture.prof_metadata import find_parts
from ascendql.capture.raw.prof import is_decodable, missing_tables, slice_files
from ascendql.capture.raw.streams import FRAMEWORK, framework_streams
from ascendql.capture.split import describe_split, has_tables
from ascendql.capture.textfile import READ_ERRORS, open_unzipped

FRAMEWORK_OUTPUT, MSPROF_OUTPUT = "ASCEND_PROFILER_OUTPUT", "mindstudio_profiler_output"
_STAMPS = r"(_\d+|_slice_\d+)*"
FRAMEWORK_INFO = r"profiler_info(_\d+)?\.json"
DATABASE = r"(ascend_(pytorch|mindspore)_profiler|msprof|msmonitor)(_-?\d+)*\.db"
TRACE = rf"(trace_view|msprof){_STAMPS}\.json(\.gz)?"
KERNELS = rf"(kernel_details|op_summary){_STAMPS}\.csv(\.gz)?"
# MindSpore's report has the second name.
REPORT_DATABASE = r"(analysis|communication_analyzer)\.db"
REPORTS = rf"{REPORT_DATABASE}|communication\.json|step_trace_time\.csv"


@dataclass(frozen=True)
class Layout:
    """`output` is the folder of the smaller reports; `prof` the PROF_* folder, which may be the capture itself.

    `framework` is the folder of the framework's raw files, if they are read.
    """

    kind: str
    path: Path = Path()
    database: Path | None = None
    traces: tuple[Path, ...] = ()
    kernel_tables: tuple[Path, ...] = ()
    output: Path | None = None
    prof: Path | None = None
    unused_profs: tuple[Path, ...] = ()
    profiler_info: Path | None = None
    job_metadata: Path | None = None
    framework: Path | None = None

    @property
    def main_files(self) -> tuple[Path, ...]:
        return (self.database,) if self.database else (*self.traces, *self.kernel_tables)

    @property
    def is_mindspore(self) -> bool:
        return self.path.name.endswith("_ascend_ms") or "mindspore" in (self.database.name if self.database else "")

    @property
    def has_data(self) -> bool:
        return bool(self.kind in ("sqlite", "raw") or self.main_files or named(self.output, REPORTS))


def named(folder: Path | None, pattern: str) -> list[Path]:
    """The files of a folder whose whole name matches, in either case."""
    paths = folder.iterdir() if folder and folder.is_dir() else ()
    return sorted(path for path in paths if re.fullmatch(pattern, path.name, re.IGNORECASE) and path.is_file())


def newest_export(folder: Path, name: str) -> tuple[Path, ...]:
    """Each export adds files with its time in their names, and cuts a large one into numbered slices."""
    stem, _, suffix = name.partition(".")
    return _newest(named(folder, rf"{stem}{_STAMPS}\.{suffix}(\.gz)?"))


def is_prof(folder: Path) -> bool:
    if any(part.file("info.json").exists() or (part.path / "sqlite").is_dir() for part in find_parts(folder)):
        return True
    return folder.name.startswith("PROF_") and bool((folder / MSPROF_OUTPUT).is_dir() or named(folder, DATABASE))


def inner_profs(folder: Path) -> list[Path]:
    return sorted(path for path in folder.glob("PROF_*") if path.is_dir() and is_prof(path))


def locate(path: Path, prefer_raw: bool = False) -> Layout:
    if not path.is_dir():
        return _lone_file(path)
    profs = [path] if is_prof(path) else inner_profs(path)
    own = [] if path in profs else [_export(path / FRAMEWORK_OUTPUT if (path / FRAMEWORK_OUTPUT).is_dir() else path)]
    prof = profs[-1] if profs else None
    framework = path / FRAMEWORK if framework_streams(path / FRAMEWORK) else None
    # A trace or database of the framework has the device's tasks and the operators that launched them.
    parsed = [form for form in own if form.database or form.traces]
    raw = [Layout("raw")] if prof and (prefer_raw or not parsed) and is_decodable(prof) else []
    split = [Layout("sqlite")] if prof and has_tables(prof) and not (raw and missing_tables(prof)) else []
    forms = [*raw, *(split if framework else []), *parsed, *split] if prefer_raw else [*parsed, *split]
    if prof:
        exported = replace(_export(prof / MSPROF_OUTPUT), output=own[0].output if own else prof / MSPROF_OUTPUT)
        forms += [Layout("unified", database=file, output=exported.output) for file in named(prof, DATABASE)[-1:]]
        forms += [*raw, exported] if exported.traces else [*raw, *own, exported]
    forms += own
    chosen = next((form for form in forms if form.has_data), Layout("raw" if prof or framework else "text"))
    return replace(
        chosen,
        path=path,
        prof=prof,
        framework=None if chosen in parsed else framework,
        unused_profs=tuple(profs[:-1]),
        profiler_info=next(iter(named(path, FRAMEWORK_INFO)), None),
        job_metadata=next(iter(named(path, r"profiler_metadata\.json")), None),
    )


def describe(path: Path, prefer_raw: bool = False) -> Capture:
    """Nothing that it reads can make it fail, so a broken capture fails later, and alone."""
    layout = locate(path, prefer_raw)
    prof = describe_split(layout.prof) if layout.prof else Capture(layout.kind, path, (), ())
    small = tuple(file for file in (layout.profiler_info, layout.job_metadata) if file)
    beside = tuple(named(layout.output, r"[^.].*"))
    identity = (*small, *(file for file in prof.metadata if file.exists()))
    raw = named(layout.framework, ".*")
    if layout.prof and layout.kind in ("raw", "sqlite"):
        raw += slice_files(layout.prof, beside_tables=layout.kind == "sqlite")
    if not layout.profiler_info and not layout.prof:
        identity += layout.main_files or beside
    logs = [log for log in database_logs(layout.database) if log.exists()] if layout.database else []
    files = (*small, *prof.files, *layout.main_files, *logs, *beside, *layout.unused_profs, *raw)
    metadata = prof.metadata if layout.prof == path and prof.metadata else identity
    return Capture(layout.kind, path, metadata, files, prefer_raw)


def fall_back(capture: Capture, cause: str) -> Capture | None:
    """The same capture by its slices, after its tables proved broken; None if it has none to decode."""
    if capture.kind == "raw" or locate(capture.path, prefer_raw=True).kind != "raw":
        return None
    again = describe(capture.path, prefer_raw=True)
    return replace(again, broken_tables=cause, archive=capture.archive, unpacked=capture.unpacked)


def _export(folder: Path) -> Layout:
    if databases := named(folder, DATABASE):
        richest = max(databases, key=lambda file: (file.name.startswith("ascend"), file))
        return Layout("unified", database=richest, output=folder)
    return Layout(
        "text", traces=_newest(named(folder, TRACE)), kernel_tables=_newest(named(folder, KERNELS)), output=folder
    )


def _newest(files: list[Path]) -> tuple[Path, ...]:
    def slice_number(file: Path) -> int:
        return int(found[1]) if (found := re.search(r"_slice_(\d+)", file.name)) else -1

    def age(file: Path) -> tuple[bool, list[str]]:
        return file.name.lower().startswith(("trace_view", "kernel_details")), re.findall(r"\d{14,}", file.name)

    by_age = sorted(files, key=age)
    if not by_age or slice_number(by_age[-1]) < 0:
        return tuple(by_age[-1:])
    latest = {slice_number(file): file for file in by_age if slice_number(file) >= 0}
    # A later slice that is older than the first one is left over from an earlier, longer export.
    return tuple(latest[number] for number in sorted(latest) if age(latest[number]) >= age(latest[min(latest)]))


def _lone_file(path: Path) -> Layout:
    """Whatever it is called, a file that a user names is taken for one of the three main files."""
    try:
        with open_unzipped(path) as file:
            head = file.read(64)
    except READ_ERRORS:
        head = b""
    if head.startswith(b"SQLite format 3") or path.suffix.lower() == ".db":
        return Layout("unified", path, database=path)
    if path.name.lower().endswith((".json", ".json.gz")) or head.lstrip().startswith((b"[", b"{")):
        return Layout("text", path, traces=(path,))
    return Layout("text", path, kernel_tables=(path,))
