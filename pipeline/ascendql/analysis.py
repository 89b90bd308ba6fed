"""`ascendql.analyze`: find the captures, analyse those that changed, and publish the result."""

import os
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import asdict, dataclass, replace
from itertools import islice
from pathlib import Path

from ascendql.answers.benchmark import benchmark_fingerprint, blame_benchmark, existing_benchmark
from ascendql.answers.sides import read_errors, read_losses
from ascendql.capture.find import find_captures, unpack_captures
from ascendql.capture.model import Capture, capture_id, files_fingerprint
from ascendql.emit.trace_path import add_path_tracks
from ascendql.emit.whole import whole_files, write_whole_files
from ascendql.engine.cache import digest
from ascendql.engine.graph import Graph
from ascendql.engine.session import explain_shortage
from ascendql.errors import AscendqlError, CaptureError
from ascendql.fanout.across import analyze_across, share_across
from ascendql.fanout.machine import machine
from ascendql.fanout.spread import spread
from ascendql.fanout.unit import Unit
from ascendql.library import code_fingerprint, load_graph
from ascendql.options import (
    DEFAULT_OUTPUTS,
    DEFAULT_TRACE_MAX_SIZE,
    INPUTS,
    Options,
    Resources,
    parse_size,
    require_choice,
)
from ascendql.progress import Quiet, Watcher
from ascendql.result.catalog import describe_table, write_catalog
from ascendql.result.manifest import CaptureEntry, Manifest, is_result, write_manifest
from ascendql.result.publish import Staging, list_files, staging
from ascendql.result.stages import longest_table
from ascendql.thresholds import Overrides, parse_overrides
from ascendql.version import __version__

StrPath = str | os.PathLike[str]
_SLOWEST_OF_MANY = _MAX_LOSSES = 5


@dataclass(frozen=True)
class Result:
    """What a run left in `out`. `errors` names the captures and devices that failed while the rest were written."""

    out: Path
    captures: list[CaptureEntry]

    @property
    def errors(self) -> list[str]:
        return [error for entry in self.captures for error in entry.errors]


def analyze(
    paths: StrPath | Iterable[StrPath],
    out: StrPath,
    *,
    emit: str | Iterable[str] = DEFAULT_OUTPUTS,
    model_id: int | None = None,
    iteration_id: int | None = None,
    iteration_count: int = 1,
    step_marker: str | None = None,
    benchmark: StrPath | None = None,
    lang: str = "en",
    aicpu_match: str = "one-to-one",
    memory_limit: str | int | None = None,
    threads: int | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    trace_max_size: str | int = DEFAULT_TRACE_MAX_SIZE,
    stages: StrPath | None = None,
    set: Overrides = (),
    input: str = "auto",
    force: bool = False,
    watcher: Watcher | None = None,
) -> Result:
    """Analyse the captures at or below `paths` into the folder `out`. The options are those of `ascendql analyze`.

    `set` overrides thresholds, as a dictionary or as texts of the form NAME=VALUE.
    Raises `AscendqlError`, and leaves an earlier result as it is, if the options are wrong or nothing can be read.
    """
    outputs = {name.strip() for name in (emit.split(",") if isinstance(emit, str) else emit)}
    options = Options(
        emit=tuple(sorted(outputs | {"parquet"})),
        model_id=model_id,
        iteration_id=iteration_id,
        iteration_count=iteration_count,
        step_marker=step_marker,
        lang=lang,
        aicpu_match=aicpu_match,
        trace_max_size=parse_size("--trace-max-size", trace_max_size),
        stages=None if stages is None else Path(stages).absolute(),
        overrides=parse_overrides(set),
    )
    memory = None if memory_limit is None else parse_size("--memory-limit", memory_limit)
    resources = Resources(memory, threads, jobs, scheduler)
    watcher = watcher or Quiet()
    require_choice("--input", input, INPUTS)
    captures = find_captures(map(Path, [paths] if isinstance(paths, str | os.PathLike) else paths), input == "raw")
    if not captures:
        raise AscendqlError("name at least one capture.")
    baseline = existing_benchmark(None if benchmark is None else Path(benchmark), watcher)
    graph = load_graph(options.stages)
    with (
        explain_shortage(Path(out)),
        staging(Path(out), [capture.path for capture in captures]) as place,
        ExitStack() as stack,
    ):
        units = plan_units(captures, graph, options, resources, place.scratch)
        fingerprint = digest([unit.entry.fingerprint for unit in units], benchmark_fingerprint(baseline))
        done = {} if force else _reusable(place)
        if (
            place.previous
            and place.previous.fingerprint == fingerprint
            and len(done) == len(units)
            and _is_whole(place)
        ):
            return Result(Path(out), list(done.values()))
        other = stack.enter_context(open_benchmark(baseline, watcher, step_marker))
        entries = analyze_captures(units, done, resources, place, watcher)
        seconds = analyze_across(graph, entries, options, resources, place)
        if options.model_id is None and options.iteration_id is None:
            add_path_tracks(place, entries, options.trace_max_size)
        write_catalog(place.new, graph.public())
        per_capture = {file for entry in entries for file in entry.files}
        manifest = Manifest(
            tool_version=__version__,
            fingerprint=fingerprint,
            options=asdict(options) | {"benchmark": baseline and baseline.absolute()},
            stage_versions={stage.name: stage.header.version for stage in graph if not stage.is_source},
            tables={stage.name: describe_table(stage) for stage in graph.public()},
            captures=entries,
            files=[file for file in list_files(place.new) if file not in per_capture] + whole_files(options),
            seconds=seconds,
        )
        write_manifest(place.new, manifest)
        threads = share_across(resources, longest_table(entries), *machine()).threads
        write_whole_files(place, manifest, graph, replace(resources, threads=threads), other)
        place.publish()
    return Result(Path(out), entries)


@contextmanager
def as_result(path: Path, watcher: Watcher | None = None, step_marker: str | None = None) -> Iterator[Path]:
    """`path` itself if it is a result; else a temporary result of the captures there.

    Raises `AscendqlError` if nothing can be read. The watcher is warned of everything that the result lacks.
    """
    watcher = watcher or Quiet()
    with tempfile.TemporaryDirectory(prefix="ascendql-") as folder:
        out = path
        if not is_result(path):
            out = analyze(path, Path(folder) / "out", emit="parquet", step_marker=step_marker, watcher=watcher).out
        for message in (*read_errors(out), *read_losses(out)[:_MAX_LOSSES]):
            watcher.warn(message)
        yield out


@contextmanager
def open_benchmark(path: Path | None, watcher: Watcher, step_marker: str | None = None) -> Iterator[Path | None]:
    """A result to compare with, if there is a benchmark."""
    with ExitStack() as stack:
        with blame_benchmark():
            out = None if path is None else stack.enter_context(as_result(path, watcher, step_marker))
        yield out


def plan_units(
    captures: list[Capture], graph: Graph, options: Options, resources: Resources, scratch: Path
) -> list[Unit]:
    units: dict[str, Unit] = {}
    for capture in unpack_captures(captures, scratch):
        name = first_choice = capture_id(capture)
        copies = 1
        while name in units:
            copies += 1
            name = f"{first_choice}-{copies}"
        files = files_fingerprint([capture.archive] if capture.archive else capture.files)
        fingerprint = digest(name, files, options, graph.fingerprint, code_fingerprint())
        entry = CaptureEntry(name, capture.shown(capture.path), capture.kind, fingerprint)
        units[name] = Unit(capture, entry, options, resources, scratch)
    return list(units.values())


def _reusable(place: Staging) -> dict[str, CaptureEntry]:
    """The captures of the present result that were read whole and still have all their files, by fingerprint."""
    return {
        entry.fingerprint: replace(entry, reused=True)
        for entry in (place.previous.captures if place.previous else [])
        if entry.status == "ok" and all((place.out / file).is_file() for file in entry.files)
    }


def _is_whole(place: Staging) -> bool:
    return place.previous is not None and all((place.out / file).is_file() for file in place.previous.files)


def analyze_captures(
    units: list[Unit], done: dict[str, CaptureEntry], resources: Resources, place: Staging, watcher: Watcher
) -> list[CaptureEntry]:
    fresh = {}
    captures = {unit.entry.fingerprint: unit.capture for unit in units}
    with closing(
        spread([unit for unit in units if unit.entry.fingerprint not in done], resources, watcher)
    ) as outcomes:
        for outcome in outcomes:
            place.take(outcome.folder, outcome.entry.files)
            # With many captures, keep only the slowest stages' times: every command has to read the manifest.
            seconds = dict(islice(outcome.entry.seconds.items(), _SLOWEST_OF_MANY if len(units) > 1 else None))
            errors = list(map(captures[outcome.entry.fingerprint].shown, outcome.entry.errors))
            fresh[outcome.entry.fingerprint] = replace(outcome.entry, seconds=seconds, errors=errors)
    entries = [fresh.get(unit.entry.fingerprint) or done[unit.entry.fingerprint] for unit in units]
    place.keep(file for entry in entries if entry.reused for file in entry.files)
    if all(entry.status == "failed" for entry in entries):
        raise CaptureError("\n".join(error for entry in entries for error in entry.errors))
    return entries
