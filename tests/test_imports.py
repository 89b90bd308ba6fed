"""Packages import one way, and names that have moved are still found where they were released."""

import ast
import importlib
from graphlib import TopologicalSorter

import pytest

from ascendql.paths import PACKAGE


def imported_parts(path):
    """The packages and modules directly below ascendql that a file imports, inside functions too."""
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import | ast.ImportFrom):
            assert not getattr(node, "level", 0), f"{path} has a relative import"
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            for top, *below in ((prefix + alias.name).split(".") for alias in node.names):
                if top == "ascendql":
                    is_part = below and any((PACKAGE / f"{below[0]}{end}").exists() for end in ("", ".py"))
                    yield below[0] if is_part else "__init__"


def test_packages_import_one_way():
    imports = {}
    for path in PACKAGE.rglob("*.py"):
        part = path.relative_to(PACKAGE).parts[0].removesuffix(".py")
        imports.setdefault(part, set()).update(set(imported_parts(path)) - {part})
    order = list(TopologicalSorter(imports).static_order())
    assert sorted(["cli", "analysis", "emit", "answers", "result", "engine"], key=order.index) == [
        *("engine", "result", "answers", "emit", "analysis", "cli")
    ]


@pytest.mark.parametrize(
    ("released", "name", "home"),
    [
        ("answers.compare", "compare", "comparison"),
        ("answers.sides", "as_result", "analysis"),
        ("answers.benchmark", "open_benchmark", "analysis"),
        ("result.manifest", "is_result", "result_marks"),
        ("library", "SQL", "paths"),
    ],
)
def test_a_name_that_moved_is_still_found(released, name, home):
    old, new = (importlib.import_module(f"ascendql.{module}") for module in (released, home))
    assert getattr(old, name) is getattr(new, name)
