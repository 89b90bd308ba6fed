"""The vendor's recorded answers were made from another copy of the generator, so both must write the same capture."""

import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from ascendql.demo import SCENARIOS, generate


def content(file):
    if file.suffix != ".db":
        return file.read_text()
    with closing(sqlite3.connect(file)) as database:
        return list(database.iterdump())


def contents(folder):
    return {str(file.relative_to(folder)): content(file) for file in folder.rglob("*") if file.is_file()}


@pytest.mark.parametrize(
    ("scenario", "options"),
    [
        *[(name, {}) for name in SCENARIOS if name != "bench"],
        ("bench", {"tasks": 900, "derived": True}),
        ("train", {"seed": 7, "rank": 9, "ranks": 16, "slow_rank": 9}),
        ("graph", {"seed": 3, "rank": 1, "slow_rank": 2}),
    ],
)
def test_same_rows_and_metadata_as_the_original(shared, tmp_path, scenario, options):
    flags = [f"--{key.replace('_', '-')}" + ("" if value is True else f"={value}") for key, value in options.items()]
    subprocess.run(
        [sys.executable, shared / "tools/make_capture.py", scenario, tmp_path / "original", *flags], check=True
    )
    generate(tmp_path / "ours", scenario, **options)
    original = contents(tmp_path / "original")
    assert "truth.json" in original
    assert contents(tmp_path / "ours") == original
