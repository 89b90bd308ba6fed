import shlex
import shutil

import duckdb
import pytest
from typer.testing import CliRunner

from ascendql.cli import app
from support.needs import ROOT


@pytest.fixture
def ask(monkeypatch):
    """ask(out, "top . --by name") runs a command in the folder of a result, without the time to start a process."""

    def run(out, command):
        monkeypatch.chdir(out)
        return CliRunner().invoke(app, shlex.split(command), prog_name="ascendql", catch_exceptions=False)

    return run


@pytest.fixture(scope="session")
def eager(made, analysed):
    return analysed(made("train", form="unified"))


@pytest.fixture(scope="session")
def released(once):
    def unpack(folder):
        shutil.unpack_archive(ROOT / "tests/released/result-format-1.tar.xz", folder, filter="data")
        return folder / "out"

    return once("unpacked format 1", unpack)


@pytest.fixture
def changed(tmp_path):
    """changed(out, kernels="'x' AS name") is a copy of a result in which columns of tables are replaced."""

    def change(out, **tables):
        copy = shutil.copytree(out, tmp_path / "changed", ignore=shutil.ignore_patterns("csv", "trace"))
        for table, replaced in tables.items():
            for file in (copy / "parquet" / table).iterdir():
                original = out / file.relative_to(copy)
                duckdb.execute(f"COPY (SELECT * REPLACE ({replaced}) FROM '{original}') TO '{file}'")
        return copy

    return change
