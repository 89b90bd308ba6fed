"""What a run can be asked for."""

import re
from dataclasses import dataclass
from pathlib import Path

from ascendql.errors import AscendqlError

OUTPUTS = ("parquet", "trace", "csv", "report", "msprof-json", "perfetto")
DEFAULT_OUTPUTS = OUTPUTS[:4]
LANGUAGES = ("en", "zh")
INPUTS = ("auto", "raw")
AICPU_MATCHES = ("one-to-one", "shared")
DEFAULT_TRACE_MAX_SIZE = "500MB"


@dataclass(frozen=True)
class Options:
    """The options that shape what is written for one capture."""

    emit: tuple[str, ...] = DEFAULT_OUTPUTS
    model_id: int | None = None
    iteration_id: int | None = None
    iteration_count: int = 1
    step_marker: str | None = None
    lang: str = "en"
    aicpu_match: str = "one-to-one"
    trace_max_size: int = 500_000_000
    stages: Path | None = None
    overrides: tuple[tuple[str, float], ...] = ()

    def __post_init__(self) -> None:
        for output in self.emit:
            require_choice("--emit", output, OUTPUTS)
        require_choice("--lang", self.lang, LANGUAGES)
        require_choice("--aicpu-match", self.aicpu_match, AICPU_MATCHES)
        if (self.model_id is None) != (self.iteration_id is None):
            raise AscendqlError(
                "--model-id and --iteration-id go together. `ascendql steps OUT --iterations` lists both."
            )
        if self.iteration_count < 1 or (self.iteration_count > 1 and self.iteration_id is None):
            raise AscendqlError("--iteration-count is at least 1, and needs --model-id and --iteration-id.")
        if self.stages is not None and not self.stages.is_dir():
            raise AscendqlError(f"--stages {self.stages}: there is no such folder.")


@dataclass(frozen=True)
class Resources:
    """Where the work runs, and how much of a machine it may take. These never change a result."""

    memory_limit: int | None = None
    threads: int | None = None
    jobs: int | None = None
    scheduler: str | None = None

    def __post_init__(self) -> None:
        if self.threads is not None and self.threads < 1:
            raise AscendqlError("--threads is at least 1.")
        if self.jobs is not None and self.jobs < 1:
            raise AscendqlError("--jobs is at least 1.")
        if self.scheduler is not None and not self.scheduler.strip():
            raise AscendqlError("--scheduler takes the address that `dask scheduler` prints.")
        if self.jobs is not None and self.scheduler is not None:
            raise AscendqlError("--jobs starts local workers and --scheduler uses those of Dask: give one of them.")


def require_choice(flag: str, value: str, choices: tuple[str, ...]) -> None:
    if value not in choices:
        raise AscendqlError(f"{flag} takes {', '.join(choices)}; {value!r} is none of them.")


def parse_size(flag: str, size: str | int) -> int:
    """Bytes, from a number of them or from text such as 2GB or 512MiB."""
    match = re.fullmatch(r"(\d+(?:\.\d+)?) *(?:([KMGT])(I?))?B?", str(size).strip().upper())
    if not match or not float(match[1]):
        raise AscendqlError(f"{flag} takes a size such as 500MB or 2GiB, not {size!r}.")
    return int(float(match[1]) * (1024 if match[3] else 1000) ** " KMGT".index(match[2] or " "))
