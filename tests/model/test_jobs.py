"""The generated training and serving jobs against their truth, and the commands that show them."""

import json
import shutil

import pytest

from ascendql.demo import generate
from support.needs import ROOT
from support.results import read_csv, rows

pytestmark = pytest.mark.slow


@pytest.fixture(params=["training", "serving"])
def job(request):
    return request.getfixturevalue(request.param)


def test_every_kernel_has_its_true_part(job):
    for rank, truth in enumerate(job.truths):
        found = rows(
            job.out, f"SELECT phase, microbatch, layer, block FROM kernel_parts WHERE rank = {rank} ORDER BY task_uid"
        )
        assert list(map(list, found)) == truth["kernel_parts"]


def test_steps_have_their_kind_tokens_flops_and_replayed_share(job):
    query = (
        "SELECT rank, kind, tokens, flops, replayed_share FROM steps JOIN efficiency USING (capture_id, rank, step_id)"
    )
    assert rows(job.out, f"{query} ORDER BY rank, step_id") == [
        (rank, step["kind"], step["tokens"], step["flops"], pytest.approx(step["replayed_kernels"] / step["kernels"]))
        for rank, truth in enumerate(job.truths)
        for step in truth["steps"]
    ]


def test_blocks_hold_all_kernel_time_and_findings_add_up(job):
    assert rows(job.out, "SELECT sum(kernel_ns) FROM blocks") == rows(job.out, "SELECT sum(duration_ns) FROM kernels")
    for cost, evidence in rows(job.out, "SELECT cost_ns, evidence_sql FROM findings WHERE rank = 0 AND cost_ns > 0"):
        assert rows(job.out, f"SELECT sum(cost_ns) FROM ({evidence})") == [(cost,)]


def test_the_bubble_is_the_waiting_in_the_pipelines_calls(training):
    expected = [(truth["wait_ns_by_role"]["pp"],) for truth in training.truths]
    assert rows(training.out, "SELECT bubble_ns FROM rank_steps ORDER BY rank") == expected
    assert rows(training.out, "SELECT bubble_ns FROM step_overall ORDER BY rank") == expected
    assert {row["Bubble"] for path in training.out.glob("csv/*/step_trace_time.csv") for row in read_csv(path)} == {
        "0.0"
    }


def test_the_findings_of_training(training):
    found = {
        row[0]: row[1:]
        for row in rows(training.out, "SELECT check_id, cost_ns, saving_ns, message FROM findings WHERE rank = 2")
    }
    ((loss,),) = rows(training.out, "SELECT sum(kernel_ns) FROM blocks WHERE rank = 2 AND block = 'loss'")
    assert found["unfused_loss"][0] == loss
    assert 0.5 * loss < found["unfused_loss"][1] < loss
    assert "loss +" in found["stage_imbalance"][2]
    assert found["bubble"][:2] == (training.truths[2]["wait_ns_by_role"]["pp"], None)
    assert found["gradient_overlap"][1] is None
    assert rows(training.out, "FROM findings WHERE rank = 0 AND check_id = 'bubble'") == []


def test_exchange_kernels_wait_for_the_rank_with_busy_experts(serving):
    expected = [(truth["wait_ns_by_role"]["ep"],) for truth in serving.truths]
    assert (
        rows(serving.out, "SELECT sum(duration_ns) FROM ledger WHERE kind = 'peer_wait' GROUP BY rank ORDER BY rank")
        == expected
    )
    assert rows(serving.out, "SELECT verdict, culprit_rank FROM jobs") == [("slow_compute", 1)]
    savings = dict(rows(serving.out, "SELECT check_id, max(saving_ns) FROM findings GROUP BY ALL"))
    assert "slow_rank" not in savings
    # Two ranks meet in the middle, so the job gains about half of what the other waits.
    assert savings["uneven_experts"] == pytest.approx(expected[0][0] / 2, rel=0.3)
    assert savings["eager_decode"] > 0


def test_the_vendors_tables_know_neither_exchanges_nor_passes(serving):
    folder = min(serving.out.glob("csv/*"))
    (line,) = read_csv(folder / "step_trace_time.csv")
    ((kernel_ns, e2e_ns),) = rows(
        serving.out,
        f"SELECT sum(duration_ns), max(end_ns) - min(start_ns) FROM kernels WHERE capture_id = '{folder.name}'",
    )
    assert (line["Step"], float(line["Communication"])) == ("", 0)
    assert [float(line[name]) * 1000 for name in ("Computing", "Stage")] == pytest.approx([kernel_ns, e2e_ns], abs=1)
    assert {row["Step Id"] for row in read_csv(folder / "kernel_details.csv")} == {""}


def test_the_commands_fit_a_terminal(training, serving, cli):
    for out, command, expected in (
        (training.out, ["model"], "6 layers in 3 micro-batches"),
        (training.out, ["cluster"], "TP 1 x PP 2 x DP 2 x EP 1, 3 micro-batches"),
        (training.out, ["top"], "GB/s"),
        (training.out, ["kernel", "flashattentionscore"], "24 on 24 cores"),
        (serving.out, ["model", "--by", "layer"], "7 (moe)"),
        (serving.out, ["steps"], "prefill"),
    ):
        done = cli(command[0], out, *command[1:])
        assert expected in done.stdout
        assert max(map(len, done.stdout.splitlines())) <= 100


def test_programs_get_plain_numbers(training, serving, cli):
    def ask(*arguments):
        return json.loads(cli(*arguments, "--format", "json").stdout)

    kinds = {row["kind"]: (row["count"], row["tokens"]) for row in ask("steps", serving.out, "--kinds")}
    assert kinds == {"prefill": (1, 1024), "decode": (8, 16)}
    phases = ask("model", training.out, "--by", "phase", "--rank", 0)
    assert (
        sum(row["flops"] or 0 for row in phases if row["phase"] != "recompute")
        == training.truths[0]["steps"][0]["flops"]
    )
    (job,) = ask("cluster", training.out)
    assert {row["role"]: (row["calls"], row["overlap_share"]) for row in job["roles"]} == {
        "pp": (4, 0),
        "dp_cp": (2, 0),
    }
    (card,) = ask("kernel", training.out, "FlashAttentionScore")
    assert (card["roof"], card["roof_ns"]) == ("arithmetic", pytest.approx(card["flops"] / (24 * 1.65 * 8192), abs=2))


def test_an_unknown_kernel_gets_a_guess(training, cli):
    done = cli("kernel", training.out, "swiglu_")
    assert (done.returncode, "no kernel of the type or name" in done.stderr) == (2, True)
    assert "SwiGluGrad" in cli("kernel", training.out, "swig").stderr


def test_without_shapes_the_option_is_named(made, analysed, cli):
    out = analysed(made("level0"))
    assert set(rows(out, "SELECT flops, mfu FROM efficiency")) == {(None, None)}
    assert "Level1" in cli("model", out).stderr


def test_an_old_result_is_to_be_analysed_again(tmp_path, cli):
    shutil.unpack_archive(ROOT / "tests" / "released" / "result-format-1.tar.xz", tmp_path)
    for command in (["model"], ["cluster"], ["kernel", "MatMulV2"]):
        done = cli(command[0], tmp_path / "out", *command[1:])
        assert (done.returncode, "Analyse the captures again" in done.stderr) == (2, True)


@pytest.mark.parametrize("knobs", [{"ranks": 3}, {"form": "unified"}, {"kernel_scale": 2}, {"slow_rank": 4}])
def test_the_generator_refuses_what_a_model_cannot_do(tmp_path, knobs):
    with pytest.raises(ValueError, match=r"scenario|no rank"):
        generate(tmp_path, "llm", **knobs)
