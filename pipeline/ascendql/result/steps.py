"""The step lookup over a result."""

from pathlib import Path
from typing import Any

from ascendql.engine.quoting import select_rows
from ascendql.engine.run import Sink, query_loader
from ascendql.engine.session import records
from ascendql.library import load_graph
from ascendql.result.manifest import read_manifest
from ascendql.result.stages import run_on_result, table_loaders


def look_up_step(out: Path, model_id: int | None, index_id: int | None, iter_id: int | None) -> list[dict[str, Any]]:
    """One answer per device, for a model's iteration or for an `iter_id`. An absent iteration gives empty lists."""
    read_manifest(out)
    graph, answers = load_graph(), list[dict[str, Any]]()
    question = {"model_id": model_id, "index_id": index_id, "iter_id": iter_id}
    loaders = table_loaders(out, ("devices", "iterations"))
    loaders["step_question"] = query_loader(select_rows(graph["step_question"].columns, [question]))
    sink = Sink("steps/lookup", ("step_lookups",), lambda cursor: answers.extend(records(cursor, "FROM step_lookups")))
    run_on_result(graph, loaders, [sink])
    return answers
