"""The fixed cost: 64 small ranks and a capture of your own, taking turns with a checkout of an earlier commit."""

import os
import shutil
import sys
import tempfile
from pathlib import Path

from jobs import job_parser, kept_job
from measuring import Cost, measure, middle, report

ROOT = Path(__file__).parents[1]
RANKS = 64


def compare(checkout: Path, capture: Path | None, ranks: int, repeat: int, captures: Path | None) -> None:
    with tempfile.TemporaryDirectory(prefix="ascendql-bench-") as folder:
        scratch, sides = Path(folder), (checkout.absolute(), ROOT)
        # Both run as installed packages do, from compiled modules.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ["PYTHONPYCACHEPREFIX"] = str(scratch / "compiled")
        works = {capture.name: capture} if capture else {}
        works |= {f"{ranks} small ranks": kept_job(captures or scratch, ranks)} if ranks else {}
        for name, path in works.items():
            for side in sides:
                # Not timed: the first run compiles the modules and parses the stages.
                _analyze(side, path if path == capture else path / "rank0", scratch / "out")
            turns = [[_analyze(side, path, scratch / "out") for side in sides] for _ in range(repeat)]
            then, now = map(middle, zip(*turns, strict=True))
            report(f"{name}, {checkout.name}", then)
            report(f"{name}, this checkout", f"{now}  {now.seconds / then.seconds:.2f} times the time")


def _analyze(checkout: Path, path: Path, out: Path) -> Cost:
    shutil.rmtree(out, ignore_errors=True)
    os.sync()
    command = sys.executable, "-m", "ascendql", "analyze", path, "-o", out
    return measure("env", f"PYTHONPATH={checkout / 'pipeline'}", *command)


if __name__ == "__main__":
    parser = job_parser(__doc__, repeat=3)
    parser.add_argument("checkout", type=Path, help="made with `git worktree add FOLDER COMMIT`")
    parser.add_argument("--capture", type=Path, metavar="PATH", help="such as one real PyTorch rank")
    parser.add_argument("--ranks", type=int, default=RANKS, help="0 leaves the small ranks out")
    compare(**vars(parser.parse_args()))
