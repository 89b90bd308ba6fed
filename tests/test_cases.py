"""The small inputs of ../shared/cases, each judged by its own check.py."""

import os
import shlex
import subprocess
import sys

import pytest

from support.needs import ROOT

MUST_PASS = [
    # The ledger and findings
    "start-skew-finding",
    "copy-as-idle",
    "graph-replay-gap",
    "shifted-window-clock",
    "unnamed-graph-tasks",
    # Reading inputs
    "gzip-trace",
    "old-start-column",
    "zero-start-counted-twice",
    "unreadable-device-versions",
    # Raw captures
    "no-raw-data",
    # The replay
    "hidden-stream-cost",
    # The model and the chip
    "moe-wait-as-compute",
    "moe-slow-rank",
    "attention-names",
    "fused-matmul-name",
    "transposed-bmm-flops",
    "shape-coverage",
]


@pytest.mark.parametrize("name", MUST_PASS)
def test_a_case_passes_its_own_check(shared, tmp_path, name):
    program = tmp_path / "ascendql"
    program.write_text(f'#!/bin/sh\nexec {shlex.quote(sys.executable)} -m ascendql "$@"\n')
    program.chmod(0o755)
    environment = os.environ | {"PYTHONPATH": str(ROOT / "pipeline")}
    command = [sys.executable, shared / "cases" / name / "check.py", program]
    done = subprocess.run(command, capture_output=True, text=True, cwd=tmp_path, env=environment, timeout=600)
    assert done.returncode == 0, done.stdout + done.stderr
