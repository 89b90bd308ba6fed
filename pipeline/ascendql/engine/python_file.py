"""Reads a Python stage's declarations without running its file."""

import ast
import re
from pathlib import Path
from typing import Any

from ascendql.engine.cache import digest
from ascendql.errors import StageError

_DECLARATION = re.compile(rb"^(READS\b|grain: )", re.MULTILINE)


def is_python_stage(path: Path) -> bool:
    """Other Python files in a folder of stages are left alone."""
    return bool(_DECLARATION.search(path.read_bytes()))


def parse_python_stage(path: Path, text: str, macros: str) -> dict[str, Any]:
    """Everything that the graph needs from the file, as plain data that can be cached."""
    from ascendql.engine.parse import parse_stage

    try:
        module = ast.parse(text)
    except SyntaxError as error:
        raise StageError(f"{path}, line {error.lineno}: {error.msg}") from None
    docstring = ast.get_docstring(module) or ""
    reads, columns = _take_dictionary(module, "READS"), _take_dictionary(module, "COLUMNS")
    if not reads or not all(isinstance(query, str) for query in reads.values()):
        raise StageError(f'{path}: give READS = {{"argument": "SELECT ..."}}, written out, for each argument of run().')
    if not columns or not all(isinstance(c, tuple) and list(map(type, c)) == [str, str] for c in columns.values()):
        raise StageError(f'{path}: give COLUMNS = {{"name": ("TYPE", "comment")}}, written out, for each column.')
    run = next((node for node in module.body if isinstance(node, ast.FunctionDef) and node.name == "run"), None)
    if run is None or {argument.arg for argument in (*run.args.args, *run.args.kwonlyargs)} != set(reads):
        raise StageError(f"{path}: a Python stage has a function run({', '.join(map(str, reads))}), as READS says.")
    queries = {name: parse_stage(path, query, macros) for name, query in reads.items()}
    types = {name: kind for name, (kind, _) in columns.items()}
    return {
        "docstring": docstring,
        "queries": {name: query["sql"] for name, query in queries.items()},
        "reads": sorted({table for query in queries.values() for table in query["reads"]}),
        "macros": [name for query in queries.values() for name in query["macros"]],
        "rows_need": next(iter(queries.values()))["rows_need"],
        "columns": types,
        "comments": {name: comment for name, (_, comment) in columns.items()},
        "fingerprint": digest(_meaning(module), types, [(name, q["fingerprint"]) for name, q in queries.items()]),
    }


def _take_dictionary(module: ast.Module, name: str) -> dict[str, Any]:
    """Remove the assignment to `name` from the module. Return its value if that is a literal dictionary."""
    for node in module.body:
        if isinstance(node, ast.Assign | ast.AnnAssign) and node.value:
            target = node.targets[0] if isinstance(node, ast.Assign) else node.target
            if isinstance(target, ast.Name) and target.id == name and isinstance(node.value, ast.Dict):
                module.body.remove(node)
                try:
                    return dict(ast.literal_eval(node.value))
                except ValueError:
                    break
    return {}


def _meaning(module: ast.Module) -> str:
    """The code without its layout, comments and docstrings."""
    for node in ast.walk(module):
        if isinstance(node, ast.Module | ast.FunctionDef | ast.ClassDef) and ast.get_docstring(node) is not None:
            del node.body[0]
    return ast.dump(module)
