"""Arguments that several commands share."""

from collections.abc import Callable
from enum import Enum
from functools import wraps
from inspect import Parameter, signature
from pathlib import Path
from typing import Annotated, Any

import typer

from ascendql.answers.selection import Selection


class Choice(str, Enum):
    """The values that an option takes. Python 3.10 has no StrEnum."""

    __str__ = str.__str__


class Format(Choice):
    table = "table"
    csv = "csv"
    json = "json"


class Language(Choice):
    en = "en"
    zh = "zh"


Out = Annotated[Path, typer.Argument(metavar="OUT", help="A result folder of `ascendql analyze`.")]
FormatOption = Annotated[Format, typer.Option("--format", help="How rows are printed.")]
StepOption = Annotated[int | None, typer.Option("--step", help="Only this step.")]
RankOption = Annotated[int | None, typer.Option("--rank", help="Only this rank.")]
DeviceOption = Annotated[int | None, typer.Option("--device", help="Only devices with this number.")]
CaptureOption = Annotated[str | None, typer.Option("--capture", metavar="ID", help="Only this capture_id.")]
LanguageOption = Annotated[Language, typer.Option("--lang", help="Language of the summary, findings and report.")]
StoredLanguageOption = Annotated[Language | None, typer.Option("--lang", help="Default: that of the analysis.")]
VerticalOption = Annotated[
    bool | None,
    typer.Option("--vertical/--wide", help="A line for each column, or for each row. Default: what fits."),
]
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

Command = Callable[..., None]
EVERYTHING = Selection()
_SELECTORS = {
    "step": ("step_id", StepOption),
    "rank": ("rank", RankOption),
    "device": ("device_id", DeviceOption),
    "capture": ("capture_id", CaptureOption),
}


def limit_option(text: str) -> Any:
    return typer.Option(min=1, metavar="N", help=text)


def selecting(steps: bool = True) -> Callable[[Command], Command]:
    """Give a command --step, --rank, --device and --capture in place of its parameter `selection`."""
    selectors = {name: selector for name, selector in _SELECTORS.items() if steps or name != "step"}
    options = [
        Parameter(name, Parameter.POSITIONAL_OR_KEYWORD, default=None, annotation=option)
        for name, (_, option) in selectors.items()
    ]

    def decorate(command: Command) -> Command:
        own = signature(command)
        parameters = [new for old in own.parameters.values() for new in (options if old.name == "selection" else [old])]
        outer = own.replace(parameters=parameters)

        @wraps(command)
        def run(*positional: Any, **named: Any) -> None:
            given = outer.bind(*positional, **named).arguments
            selection = Selection(**{field: given.pop(name, None) for name, (field, _) in selectors.items()})
            command(**given, selection=selection)

        run.__dict__["__signature__"] = outer
        run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
        return run

    return decorate
