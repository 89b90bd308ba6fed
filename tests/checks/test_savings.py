"""The saving of a finding, against a second run without the fault."""

import json
import re

import pytest

from ascendql.demo import generate_job
from support.results import rows

FAULTS = {
    "slow kernels": ("slow_rank", {"slow_rank": 1}),
    "a slow host": ("slow_rank", {"slow_rank": 1, "slow_kind": "host"}),
    "a stall": ("rank_stall", {"stall": (1, 2)}),
}


@pytest.fixture(scope="module")
def job(once):
    """The folder of a job of two ranks, and the true length of its run."""

    def run(**faults):
        def make(folder):
            generate_job(folder, ranks=2, true_meetings=True, **faults)
            return folder

        folder = once(("two ranks", sorted(faults.items())), make)
        truths = [json.loads(path.read_bytes()) for path in folder.rglob("truth.json")]
        return folder, max(
            d["last_task_end_ns"] - d["first_task_start_ns"] for truth in truths for d in truth["devices"]
        )

    return run


@pytest.mark.parametrize("name", FAULTS)
def test_the_verdict_saves_what_a_run_without_the_fault_gains(job, analysed, name):
    check, faults = FAULTS[name]
    (folder, slow_ns), (_, healthy_ns) = job(**faults), job()
    found = rows(analysed(folder, emit="parquet"), f"SELECT saving_ns FROM findings WHERE check_id = '{check}'")
    assert found == [(pytest.approx(slow_ns - healthy_ns, rel=0.05),)]


def test_savings_are_shown_per_step_and_once_together(job, analysed, cli):
    out = analysed(job(slow_rank=1)[0], emit="parquet")
    printed = cli("findings", out).stdout
    [(step_ms, together_ms)] = rows(
        out, "SELECT saving_ns / steps / 1e6, first_three_ns / steps / 1e6 FROM savings WHERE check_id = 'slow_rank'"
    )
    assert re.match(rf"high +saves {step_ms:.1f} ms a step \(\d+\.\d%\)  One rank is slower", printed)
    assert printed.count("do not add up") == 1
    assert f"Fixing the 3 largest together saves {together_ms:.1f} ms a step" in " ".join(printed.split())


def test_kernel_findings_are_replayed(job, analysed):
    out = analysed(job()[0], emit="parquet")
    [(saving_ns, cost_ns)] = rows(out, "SELECT max(saving_ns), sum(cost_ns) FROM findings WHERE check_id = 'aicpu'")
    assert cost_ns / 4 < saving_ns <= cost_ns
