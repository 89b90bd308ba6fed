"""Arguments that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

from ascendql.compat import StrEnum


class Format(StrEnum):
    table = "table"
    csv = "csv"
    json = "json"


class Language(StrEnum):
    en = "en"
    zh = "zh"


Out = Annotated[Path, typer.Argument(metavar="OUT", help="A result folder of `ascendql analyze`.")]
FormatOption = Annotated[Format, typer.Option("--format", help="How rows are printed.")]
StepOption = Annotated[int | None, typer.Option("--step", help="Only this step.")]
RankOption = Annotated[int | None, typer.Option("--rank", help="Only this rank.")]
DeviceOption = Annotated[int | None, typer.Option("--device", help="Only devices with this number.")]
CaptureOption = Annotated[str | None, typer.Option("--capture", metavar="ID", help="Only this capture_id.")]
LanguageOption = Annotated[Language, typer.Option("--lang", help="Language of the summary, findings and report.")]
StagesOption = Annotated[
    Path | None, typer.Option("--stages", metavar="DIR", help="A folder of your own stages and checks.")
]
SetOption = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="NAME=VALUE", help="Override a row of `ascendql thresholds`. Repeatable."),
]
StepMarkerOption = Annotated[
    str | None, typer.Option("--step-marker", metavar="NAME", help="Host ranges of this name are the steps.")
]
MemoryOption = Annotated[
    str | None, typer.Option("--memory-limit", metavar="SIZE", help="Such as 2GB; beyond it, work spills to disk.")
]
BenchmarkOption = Annotated[
    Path | None, typer.Option("--benchmark", metavar="PATH", help="A capture or a result to compare with.")
]
InputOption = Annotated[
    str, typer.Option(metavar="auto|raw", help="raw reads the profiler's own files even where tables exist too.")
]
