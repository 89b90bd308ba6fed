"""The list of commands. Setting up the options of all takes longer than a query, so each is set up when it is used."""

from collections.abc import Callable, Iterator, Mapping
from importlib import import_module
from typing import Any

import typer
from typer.core import TyperGroup
from typer.main import get_command

# In the order of `--help`. Each is the function of that name, in the module of that name or in the one given below.
_NAMES = (
    *("analyze", "findings", "evidence", "query", "summary", "top", "kernel", "model", "cluster", "steps", "memory"),
    *("path", "whatif", "trace", "compare", "stages", "inspect", "lineage", "thresholds", "demo"),
)
_MODULES = {"lineage": "stages", "thresholds": "stages"}


class CommandGroup(TyperGroup):
    def __init__(self, **settings: Any) -> None:
        settings["commands"] = _Commands()
        super().__init__(**settings)

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, _short_help(name)) for name in _NAMES])


class _Commands(Mapping[str, Any]):
    def __getitem__(self, name: str) -> Any:
        if name not in _NAMES:
            raise KeyError(name)
        alone = typer.Typer(add_completion=False, rich_markup_mode=None)
        alone.command(short_help=_short_help(name))(_function(name))
        return get_command(alone)

    def __iter__(self) -> Iterator[str]:
        return iter(_NAMES)

    def __len__(self) -> int:
        return len(_NAMES)


def _function(name: str) -> Callable[..., None]:
    function: Callable[..., None] = getattr(import_module(f"ascendql.cli.{_MODULES.get(name, name)}"), name)
    return function


def _short_help(name: str) -> str:
    return (_function(name).__doc__ or "").partition("\n")[0]
