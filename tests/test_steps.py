"""Steps, iterations and the step lookup."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ascendql.answers.steps import look_up_step
from support.results import rows

OP_BY_OP = 4294967295
COLUMNS = ("model_id", "index_id", "iter_id", "start_tick", "end_tick")


def iterations(*runs):
    """From model, index, start and end; in the order of their ends."""
    return [
        {"position": at, "iter_id": at, "model_id": model, "index_id": index, "start_ns": start, "end_ns": end}
        for at, (model, index, start, end) in enumerate(runs, 1)
    ]


def steps(run_stage, **tables):
    return run_stage("steps", "step_id, source, start_ns, end_ns", **tables)


MIXED = iterations((1, 1, 110, 150), (OP_BY_OP, 1, 100, 200), (1, 2, 220, 250), (OP_BY_OP, 2, 300, 400))


def test_the_frameworks_steps_win_over_iterations(run_stage):
    marked = [{"step_id": 7, "start_ns": 90, "end_ns": 500}]
    assert steps(run_stage, rec_steps=marked, rec_iterations=MIXED) == [(7, "framework", 90, 500)]


def test_in_a_mixed_scene_graphs_lie_inside_the_op_by_op_steps(run_stage):
    assert steps(run_stage, rec_iterations=MIXED) == [(1, "iteration", 100, 200), (2, "iteration", 300, 400)]
    assert run_stage("iterations", "step_id", "iter_id", rec_iterations=MIXED) == [(1,), (1,), (None,), (2,)]


def test_in_a_graph_scene_every_iteration_is_a_step(run_stage):
    runs = iterations((1, 1, 10, 20), (2, 1, 20, 30), (1, 2, 40, 50))
    assert [row[0] for row in steps(run_stage, rec_iterations=runs)] == [1, 2, 3]
    assert run_stage("iterations", "step_id", rec_iterations=runs) == [(1,), (2,), (3,)]


def test_steps_of_concurrent_models_do_not_nest(run_stage):
    runs = iterations((2, 1, 20, 30), (1, 1, 10, 50), (2, 2, 40, 70))
    assert steps(run_stage, rec_iterations=runs) == [(2, "iteration", 10, 50), (3, "iteration", 50, 70)]
    assert run_stage("step_quality", "count", rec_iterations=runs) == [(2,)]


def test_without_marks_the_whole_span_is_one_step(run_stage):
    assert steps(run_stage, spans=[{"start_ns": 5, "end_ns": 9}]) == [(1, "capture", 5, 9)]


def plain_lookup(table, model, index):
    """The pair and the ticks, scene by scene, for rows of COLUMNS in stored order."""
    target = next((row for row in table if row[:2] == (model, index)), None)
    models = {row[0] for row in table}
    if target is None:
        return [], []
    if models <= {OP_BY_OP} or (OP_BY_OP in models and model == OP_BY_OP):
        low, high = 0, max(row[2] for row in table)
        for _, _, number, start, end in (row for row in table if row[0] == OP_BY_OP):
            if start > target[3]:
                high = number - 1
                break
            if target[3] <= end:
                low = number - 1
    elif target[2]:
        low, high = target[2] - 1, target[2]
    else:
        return [], []
    ends = {row[2]: row[4] for row in table}
    return [low, high], [ends[low], ends[high]] if ends.get(low) and ends.get(high) else []


@settings(max_examples=12)
@given(random=st.randoms(use_true_random=True), model=st.sampled_from([1, OP_BY_OP]), backwards=st.booleans())
def test_lookup_equals_a_plain_loop(run_stage, random, model, backwards):
    def row(at):
        start = random.randrange(12)
        number = at if random.random() < 0.8 else random.randrange(8)
        return (
            random.choice([1, 2, OP_BY_OP, OP_BY_OP]),
            random.randint(1, 3),
            number,
            start,
            start + random.randrange(5),
        )

    tables = [[row(at) for at in range(1, random.randint(1, 9))] for _ in range(200)]
    found = run_stage(
        "step_lookups",
        "model_id, index_id, iter_ids, ticks",
        "device_id",
        devices=[{"capture_id": "c", "device_id": device} for device in range(len(tables))],
        iterations=[
            {"capture_id": "c", "device_id": device, "position": at} | dict(zip(COLUMNS, values, strict=True))
            for device, table in enumerate(tables)
            for at, values in enumerate(table)
        ],
        step_question=[{"iter_id": 3} if backwards else {"model_id": model, "index_id": 2}],
    )
    for table, answer in zip(tables, found, strict=True):
        asked = next((row[:2] for row in table if row[2] == 3), (None, None)) if backwards else (model, 2)
        assert answer == (*asked, *plain_lookup(table, *asked))


@pytest.mark.parametrize("scenario", ["train", "level0", "graph", "mixed", "two-devices", "cnn-replayed"])
def test_every_lookup_equals_the_vendors(samples, analysed, scenario):
    """Where the vendor fails on an empty table, the answer is empty."""
    out = analysed(samples.capture(f"made/{scenario}"), emit="csv,msprof-json")
    for at, device in enumerate(json.loads((samples.answers(f"made/{scenario}") / "steps.json").read_text())):
        for wanted in device["lookups"]:
            got = look_up_step(out, wanted["model_id"], wanted["index_id"], None)[at]
            assert (got["iter_ids"], got["ticks"]) == (wanted.get("id_pair", []), wanted.get("time_range", []))
        for wanted in device["reverse"]:
            got = look_up_step(out, None, None, wanted["iter_id"])[at]
            assert (got["model_id"], got["index_id"]) == (wanted["model_id"], wanted["index_id"])


def test_the_command_lists_steps_and_looks_up_both_ways(made, analysed, cli):
    out = analysed(made("graph"))

    def ask(*options):
        done = cli("steps", out, *options, "--format", "json")
        assert done.returncode == 0
        return json.loads(done.stdout)

    ((model, index, end),) = rows(out, "SELECT model_id, index_id, end_tick FROM iterations WHERE iter_id = 3")
    (answer,) = ask("--global-iteration", 3)
    assert (answer["model_id"], answer["iter_ids"], answer["ticks"][1]) == (model, [2, 3], end)
    assert ask("--model-id", model, "--iteration-id", index) == [answer]
    assert ask("--model-id", 9, "--iteration-id", 1) == [answer | dict(model_id=9, index_id=1, iter_ids=[], ticks=[])]
    assert [(step["step_id"],) for step in ask()] == rows(out, "SELECT iter_id FROM iterations ORDER BY ALL")
    assert cli("steps", out, "--model-id", 1).returncode == 2
