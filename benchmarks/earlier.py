"""The fixed cost: quick commands, a capture of your own and 64 small ranks, taking turns with an earlier commit."""

import os
import shutil
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from jobs import job_parser, kept_job
from latency import quick_commands
from measuring import Cost, measure, middle, report

from ascendql.demo import generate

ROOT = Path(__file__).parents[1]
RANKS = 64
QUICK_REPEAT = 15


def compare(checkout: Path, capture: Path | None, ranks: int, repeat: int, captures: Path | None) -> None:
    with tempfile.TemporaryDirectory(prefix="ascendql-bench-") as folder:
        scratch, sides = Path(folder), (checkout.absolute(), ROOT)
        # Both run as installed packages do, from compiled modules.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ["PYTHONPYCACHEPREFIX"] = str(scratch / "compiled")
        small = generate(scratch / "input")
        outs = scratch / "then", scratch / "now"
        for side, out in zip(sides, outs, strict=True):
            # Not timed: the first run compiles the modules and parses the stages.
            _analyze(side, small, out)
        then, now = (quick_commands(small, out) for out in outs)
        for name in now:
            turns = [(_run(sides[0], *then[name]), _run(sides[1], *now[name])) for _ in range(QUICK_REPEAT)]
            _report_turns(name, checkout, turns)
        works = {capture.name: capture} if capture else {}
        works |= {f"{ranks} small ranks": kept_job(captures or scratch, ranks)} if ranks else {}
        for name, path in works.items():
            for side in sides:
                # Not timed either: other modules are compiled for another kind of capture.
                _analyze(side, path if path == capture else path / "rank0", scratch / "out")
            _report_turns(name, checkout, [[_analyze(s, path, scratch / "out") for s in sides] for _ in range(repeat)])


def _report_turns(name: str, checkout: Path, turns: Sequence[Sequence[Cost]]) -> None:
    then, now = map(middle, zip(*turns, strict=True))
    report(f"{name}, {checkout.name}", then)
    report(f"{name}, this checkout", f"{now}  {now.seconds / then.seconds:.2f} times the time")


def _analyze(checkout: Path, path: Path, out: Path) -> Cost:
    shutil.rmtree(out, ignore_errors=True)
    os.sync()
    return _run(checkout, "analyze", path, "-o", out)


def _run(checkout: Path, *arguments: str | Path) -> Cost:
    return measure("env", f"PYTHONPATH={checkout / 'pipeline'}", sys.executable, "-m", "ascendql", *arguments)


if __name__ == "__main__":
    parser = job_parser(__doc__, repeat=3)
    parser.add_argument("checkout", type=Path, help="made with `git worktree add FOLDER COMMIT`")
    parser.add_argument("--capture", type=Path, metavar="PATH", help="such as one real PyTorch rank")
    parser.add_argument("--ranks", type=int, default=RANKS, help="0 leaves the small ranks out")
    compare(**vars(parser.parse_args()))
