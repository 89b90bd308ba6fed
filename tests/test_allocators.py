"""DuckDB's allocator takes our settings, and a user's own come first."""

import os
import subprocess
import sys

import pytest

from ascendql.allocators import environment_for_small_captures, tune_allocator


@pytest.fixture(autouse=True)
def own_environment(monkeypatch):
    kept = {name: value for name, value in os.environ.items() if name not in environment_for_small_captures()}
    monkeypatch.setattr("os.environ", kept)


def test_the_allocator_complains_of_no_setting():
    tune_allocator()
    command = [sys.executable, "-c", "import duckdb; duckdb.sql('FROM range(9) ORDER BY 1').fetchall()"]
    done = subprocess.run(command, env=os.environ | environment_for_small_captures(), capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")


def test_the_settings_of_a_user_are_kept_and_stand_last():
    own = {"DUCKDB_JE_MALLOC_CONF": "dirty_decay_ms:0", "GLIBC_TUNABLES": "glibc.malloc.top_pad=0"}
    os.environ.update(own)
    tune_allocator()
    for name, value in environment_for_small_captures().items():
        assert os.environ[name] == own[name]
        assert value.endswith(own[name])
