"""What was released stays: the public surface, whole outputs, and results that earlier releases wrote."""

import dataclasses
import inspect
import json
import shutil

import pytest
from typer.main import get_command

import ascendql
from ascendql.analysis import Result
from ascendql.cli import app
from ascendql.library import load_graph
from ascendql.result.manifest import FORMAT_VERSION, read_manifest
from support.needs import ROOT
from support.results import rows

pytestmark = pytest.mark.snapshot


def test_commands_and_flags(snapshot):
    commands = get_command(app).commands
    assert {name: " ".join("/".join(p.opts) for p in command.params) for name, command in commands.items()} == snapshot


def test_python_functions(snapshot):
    def signature(function):
        parameters = inspect.signature(function).parameters.values()
        return [
            f"{parameter.replace(annotation=parameter.empty)} ({parameter.kind.description})"
            for parameter in parameters
        ]

    surface = {name: signature(getattr(ascendql, name)) for name in ("analyze", "connect")}
    assert surface | {"names": ascendql.__all__, "Result": [f.name for f in dataclasses.fields(Result)]} == snapshot


def test_tables_columns_and_types(snapshot):
    """Columns may be added. Any change to a table raises its version."""
    tables = {
        f"{stage.name} v{stage.header.version}": [f"{name} {kind}" for name, kind in stage.columns.items()]
        for stage in load_graph().public()
    }
    assert tables == snapshot


@pytest.mark.parametrize(
    ("scenario", "form"),
    [(s, "sqlite") for s in ("train", "level0", "graph", "mixed", "two-devices")]
    + [("train", "unified"), ("train", "text")],
)
def test_outputs(snapshot, made, analysed, scenario, form):
    """Per table: its rows, and the sum of each column that holds nanoseconds or bytes. The totals are first checked."""
    capture = made(scenario, form=form)
    out = analysed(capture)
    truth = json.loads((capture.parent / "truth.json").read_text())["devices"]
    expected = [device[key] for device in truth for key in ("compute_ns", "communication_not_overlapped_ns", "free_ns")]
    totals = rows(out, "SELECT computing_ns, uncovered_ns, free_ns FROM overall ORDER BY device_id")
    fractional = scenario in ("graph", "mixed")
    assert [total for row in totals for total in row] == pytest.approx(expected, abs=20 if fractional else 0, rel=0)
    digest = {}
    with ascendql.connect(out) as connection:
        for stage in load_graph().public():
            names = [name for name in stage.columns if name.endswith(("_ns", "_bytes"))]
            count, *sums = connection.execute(
                f"SELECT count(*), {''.join(f'sum({n}), ' for n in names)} FROM {stage.name}"
            ).fetchone()
            found = [f"{name}={total}" for name, total in zip(names, sums, strict=True) if total is not None]
            digest[stage.name] = " ".join([f"{count} rows", *found])
    files = (path for path in out.rglob("*.*") if path.parts[len(out.parts)] in ("csv", "trace"))
    lines = {
        path.name if path.suffix == ".csv" else "trace": f"{len(path.read_bytes().splitlines())} lines"
        for path in files
    }
    assert digest | lines == snapshot


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_a_result_of_each_released_format_opens_whole(cli, tmp_path, version):
    """The archives are never made again: they stand for results that users have kept."""
    shutil.unpack_archive(ROOT / "tests" / "released" / f"result-format-{version}.tar.xz", tmp_path, filter="data")
    out = tmp_path / "out"
    manifest = read_manifest(out)
    for table, described in manifest.tables.items():
        assert [row[:2] for row in rows(out, f"DESCRIBE {table}")] == [
            (n, c["type"]) for n, c in described["columns"].items()
        ]
    for entry in manifest.captures:
        for table, count in entry.row_counts.items():
            assert len(rows(out, f"FROM {table} WHERE capture_id = '{entry.capture_id}'")) >= count
    for command in (
        ["summary"],
        ["top"],
        ["steps"],
        ["findings"],
        ["memory"],
        ["compare", out],
        ["path"],
        ["whatif", "--host", "--scale", "0.5"],
        ["trace", "-o", tmp_path / "t.json"],
    ):
        done = cli(command[0], out, *command[1:])
        assert (done.returncode, bool(done.stdout)) == (0, True), done.stderr
