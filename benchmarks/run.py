"""Generates a capture, analyses it, and prints wall time, peak memory and the slowest stages.

With --peer, the vendor's analyser takes turns with ascendql on the same capture, and the ratio is printed.
"""

import argparse
import importlib
import os
import tempfile
from collections.abc import Sequence
from pathlib import Path

import report_page
from measuring import Cost, analyze_afresh, check_totals, kept_capture, middle, report
from peers import run_advisor, run_msprof

import raw
from ascendql.library import load_graph
from ascendql.result.manifest import read_manifest

SLOWEST = 12
WAYS = {"--emit parquet": ("--emit", "parquet"), "default outputs": ()}
# Each is a module of this folder with a function measure().
FURTHER = (
    "latency",
    "scaling",
    "text_trace",
    "trace_forms",
    "aicpu",
    "host_calls",
    "layers",
    "stacks",
    "ranks",
    "large_ranks",
    "replay",
    "predictions",
)
# These take the number of tasks and of turns, and the folders for captures and for scratch.
SIZED = ("large", "threads")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tasks", type=int, default=500_000)
    parser.add_argument("--no-derived", action="store_true", help="leave out the vendor's derived databases")
    parser.add_argument("--memory-limit", metavar="SIZE")
    parser.add_argument("--repeat", type=int, default=3, help="figures are medians of this many runs")
    parser.add_argument("--peer", type=Path, metavar="PATH", help="the vendor's msprof.py")
    parser.add_argument(
        "--advisor", type=Path, nargs=2, metavar=("PROGRAM", "CAPTURE"), help="msprof-analyze, on a rank"
    )
    parser.add_argument("--only", choices=(*FURTHER, *SIZED, "raw"), help="run this benchmark instead")
    parser.add_argument("--captures", type=Path, metavar="DIR", help="keep the large generated captures here")
    parser.add_argument("--page", type=Path, metavar="FILE", help="time how soon this report.html is usable, instead")
    options = parser.parse_args()
    load_graph()  # The first run after installing parses the stages; no later one does.
    with tempfile.TemporaryDirectory(prefix="ascendql-bench-") as folder:
        captures = options.captures or Path(folder)
        if options.only == "raw":
            raw.measure(options.tasks, options.repeat, options.peer, captures, Path(folder))
        elif options.only in SIZED:
            importlib.import_module(options.only).measure(options.tasks, options.repeat, captures, Path(folder))
        elif options.page:
            report_page.measure(options.page, options.repeat)
        elif options.only:
            importlib.import_module(options.only).measure()
        elif options.advisor:
            program, capture = options.advisor
            against_advisor(program, capture, Path(folder), options.repeat)
        else:
            whole_run(options, captures, Path(folder))


def whole_run(options: argparse.Namespace, captures: Path, scratch: Path) -> None:
    capture = kept_capture(captures, "sqlite", options.tasks, derived=not options.no_derived)
    limit = ["--memory-limit", options.memory_limit] if options.memory_limit else []
    report(f"{options.tasks:,} tasks, {os.cpu_count()} cores", f"median of {options.repeat}")
    turns, peer = [], []
    for _ in range(options.repeat):
        turns.append(both_ways(capture, scratch, *limit))
        if options.peer:
            peer.append(run_msprof(options.peer, capture, scratch))
    peer_cost = middle([cost for cost, _ in peer]) if peer else None
    if peer_cost:
        report(f"the vendor's {peer[0][1]} engine", peer_cost)
    report_both_ways([middle(costs) for costs in zip(*turns, strict=True)], peer_cost)
    check_totals(scratch / "out", capture)
    print_stages(scratch / "out")


def against_advisor(program: Path, capture: Path, scratch: Path, repeat: int) -> None:
    """Both ways of running write the summary and print the findings."""
    turns = [(run_advisor(program, capture, scratch), *both_ways(capture, scratch)) for _ in range(repeat)]
    theirs, *ours = map(middle, zip(*turns, strict=True))
    report("msprof-analyze advisor all", theirs)
    report_both_ways(ours, theirs)


def both_ways(capture: Path, scratch: Path, *options: str) -> list[Cost]:
    return [analyze_afresh(capture, scratch / "out", *way, *options) for way in WAYS.values()]


def report_both_ways(costs: Sequence[Cost], peer: Cost | None) -> None:
    for name, cost in zip(WAYS, costs, strict=True):
        report(f"ascendql, {name}", f"{cost}  {peer.seconds / cost.seconds:5.1f} times as fast" if peer else cost)


def print_stages(out: Path) -> None:
    """Stages overlap, so their seconds add up to more than the wall time."""
    graph, manifest = load_graph(), read_manifest(out)
    seconds = manifest.captures[0].seconds
    groups: dict[str, float] = {}
    for name, time in seconds.items():
        if name not in graph.stages:
            group = f"writing {name.partition('/')[0]}"
        else:
            group = "reading" if graph[name].is_source else graph[name].layer
        groups[group] = groups.get(group, 0) + time
    print("\nShare of the time in stages")
    for group, time in sorted(groups.items(), key=lambda item: -item[1]):
        report(f"  {group}", f"{time / sum(groups.values()):7.0%}")
    print("\nSlowest stages")
    for name, time in list(seconds.items())[:SLOWEST]:
        report(f"  {name}", f"{time:7.2f} s")


if __name__ == "__main__":
    main()
