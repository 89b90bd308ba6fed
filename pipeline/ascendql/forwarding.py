"""Lets a module offer names that are defined elsewhere, without importing them until a caller asks."""

from collections.abc import Callable
from importlib import import_module
from typing import Any


def forward(module: str, **homes: str) -> Callable[[str], Any]:
    """A `__getattr__` for `module` that finds each name in its home module."""

    def find(name: str) -> Any:
        if name not in homes:
            raise AttributeError(f"module {module!r} has no attribute {name!r}")
        return getattr(import_module(homes[name]), name)

    return find
