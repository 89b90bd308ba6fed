"""Layers, phases and blocks from the order of kernels, with and without their names."""

import random

import pytest

from support.models import layers, parts, steps

ATTENTION = "norm mm:qkv rope attn mm:out add"
DENSE = f"{ATTENTION} norm mm:up act mm:down add"
MOE = f"{ATTENTION} norm mm:router gate dispatch gmm:1 act gmm:2 cast combine add"
LINEAR = "norm mm:in conv1d delta gating mm:lout add norm mm:up act mm:down add"
SPLIT = "norm mm:qo mm:kv mm:kv rope attn mm:qo add norm mm:up mm:up act mul mm:down add"
LATENT = "norm mm:qa norm mm:qb prolog bmm attn mm:vup mm:out add norm mm:up act mm:down add"
BACK_MLP = "mm:d1 mm:d2 add actGrad mm:u1 mm:u2 add normGrad cast add"
BACKWARD = f"{BACK_MLP} mm:o1 mm:o2 add attnGrad ropeGrad mm:q1 mm:q2 add normGrad cast add"
START, HEAD, SAMPLE = "cast embed", "norm mm:head", "cast argmax"
LOSS = f"{HEAD} cast exp sum ones mul cast mm:h1 mm:h2 normGrad cast add"
UPDATE = " ".join(["square pow add"] * 20 + ["sub adam"] * 20)

both_ways = pytest.mark.parametrize("named", [True, False], ids=["named", "nameless"])


def join(*pieces):
    return " ".join(piece if isinstance(piece, str) else " ".join(piece) for piece in pieces)


def forward(bodies, microbatch=0):
    return [("forward", microbatch, layer, body) for layer, body in enumerate(bodies)]


def backward(count, microbatch=0):
    return [("backward", microbatch, layer, BACKWARD) for layer in reversed(range(count))]


MODELS = {
    "plain": [DENSE] * 5,
    "dense, then experts": [DENSE] * 3 + [MOE] * 6,
    "one dense layer first": [DENSE] + [MOE] * 5,
    "dense and experts in turn": [DENSE, MOE] * 4,
    "three linear to one full": [LINEAR, LINEAR, LINEAR, DENSE] * 3,
    "like matmuls within a layer": [SPLIT] * 4,
    "no attention": ["norm mm:up act mm:down add"] * 4,
    "latent attention": [LATENT] * 4,
    "one layer with more kernels": [DENSE] * 2 + [DENSE.replace("act", "cast act cast")] + [DENSE] * 3,
}


@both_ways
@pytest.mark.parametrize("model", MODELS)
def test_each_pass_has_the_layers_of_the_model(model, named):
    text = join(START, MODELS[model], HEAD, SAMPLE)
    assert layers(join([text] * 3), named=named) == [row for n in range(3) for row in forward(MODELS[model], n)]
    assert [step.count("mm:head") for step in steps(join([text] * 3), named=named)] == [1, 1, 1]


@both_ways
@pytest.mark.parametrize("shaped", [True, False])
def test_one_forward_one_backward(named, shaped):
    microbatch = join("|", "range", [DENSE] * 4, LOSS, [BACKWARD] * 4)
    expected = [row for n in range(2) for row in forward([DENSE] * 4, n) + backward(4, n)]
    assert layers(join("zeros", microbatch, microbatch, "|", UPDATE), named=named, shaped=shaped) == expected


@both_ways
def test_only_the_calls_part_the_passes_of_a_middle_stage(named):
    text = join([DENSE] * 3, "|", [DENSE] * 3, "|", [BACKWARD] * 3, "|", [BACKWARD] * 3)
    assert layers(text, named=named) == forward([DENSE] * 3) + forward([DENSE] * 3, 1) + backward(3) + backward(3, 1)


@both_ways
def test_layers_that_are_computed_again(named):
    found = layers(join(START, [DENSE] * 4, LOSS, [DENSE, BACKWARD] * 4, UPDATE), named=named)
    again = [
        row for layer in (3, 2, 1, 0) for row in (("recompute", 0, layer, DENSE), ("backward", 0, layer, BACKWARD))
    ]
    assert found == forward([DENSE] * 4) + again


def test_attention_alone_can_be_computed_again():
    found = layers(join(START, [DENSE] * 3, LOSS, [BACKWARD.replace("attnGrad", "attn attnGrad")] * 3))
    assert [row for row in found if row[0] == "backward"] == backward(3)
    assert [row[2:] for row in found if row[0] == "recompute"] == [(2, "attn"), (1, "attn"), (0, "attn")]


def test_a_bucket_of_gradients_does_not_end_a_backward_pass():
    bodies = [BACKWARD, BACKWARD, f"{BACKWARD} square isnan abs equal mul", BACKWARD, BACKWARD]
    found = layers(join(START, [DENSE] * 5, LOSS, bodies))
    assert [row[:3] for row in found if row[0] == "backward"] == [row[:3] for row in backward(5)]


@both_ways
def test_a_side_stream_joins_the_layer_that_is_running(named):
    noise = random.Random(1)
    bodies = []
    for _ in range(5):
        words = MOE.split()
        for shared in ("mm:shared1@7", "act@7", "mm:shared2@7"):
            words.insert(
                noise.choice([at for at in range(8, len(words)) if "@" not in words[at - 1] + words[at]]), shared
            )
        bodies.append(" ".join(words))
    assert layers(join(START, bodies, HEAD), named=named) == forward(bodies)


def test_a_mixed_batch_runs_two_attention_kernels_in_one_layer():
    bodies = [DENSE.replace("attn", "attn:decode copy attn:prefill")] * 3
    assert layers(join(START, bodies, HEAD)) == forward(bodies)


FUSED = "mm:qkv triton cache attn mm:out addnorm mm:router gate dispatch gmm:1 act gmm:2 cast combine addnorm"


@both_ways
@pytest.mark.parametrize("tail", [0, 1, 3, 4, 9])
def test_a_lone_pass_that_is_cut_short(tail, named):
    rest = " ".join(FUSED.split()[:tail])
    text = join("cast embed norm", [FUSED] * 3, rest).strip()
    found = layers(text, named=named)
    assert found[:3] == forward([FUSED] * 3)
    assert [row[3] for row in found[3:]] in ([], [rest])
    assert {row["block"] for row in parts(text, named=named)}.isdisjoint(["head", "sampling"])
    assert steps(text, named=named) == [text] * named


def test_a_recording_that_begins_in_mid_layer():
    assert (
        layers(join("rope attn mm:out add norm mm:up act mm:down add", [DENSE] * 3, HEAD))[1:]
        == forward([DENSE] * 4)[1:]
    )


def test_passes_of_other_sizes_are_other_steps():
    prefill = join(START, [DENSE.replace("mm:", "mm:long")] * 3, HEAD, SAMPLE)
    decode = join(START, [DENSE] * 3, HEAD, SAMPLE)
    assert [len(step.split()) for step in steps(join(prefill, decode, decode))] == [len(decode.split())] * 3


@both_ways
def test_the_head_alone_parts_two_passes(named):
    step = join([FUSED] * 3, "mm:head")
    assert steps(join([step] * 3), named=named) == [step] * 3


def test_layers_are_found_where_no_kernel_is_known_to_use_the_cube():
    body = " ".join(f"kernel{n}" for n in range(9))
    assert layers(join("start", [body] * 5, "end", UPDATE), named=False) == forward([body] * 5)


def test_a_draft_layer_belongs_to_the_step_before_it():
    step = join("embed", [DENSE] * 3, HEAD, SAMPLE, "embed", DENSE, HEAD, SAMPLE)
    assert steps(join(step, step)) == [step, step]


def test_training_has_no_forward_passes_for_steps():
    text = join([join(START, [DENSE] * 3, LOSS, [BACKWARD] * 3, UPDATE)] * 2)
    assert steps(text) == steps(text, named=False) == []
    assert {row[1] for row in layers(text)} == {0}


def test_blocks():
    found = parts(join(START, DENSE, MOE, MOE, HEAD, SAMPLE))
    expected = [None, "embedding", *["attention"] * 6, *["mlp"] * 5, *(["attention"] * 6 + ["moe"] * 10) * 2]
    assert [row["block"] for row in found] == [*expected, None, "head", "sampling", "sampling"]
    assert {row["phase"] for row in found} == {"forward"}


def test_the_loss_lies_between_the_matmuls_of_the_head():
    found = parts(join([DENSE] * 3, LOSS, [BACKWARD] * 3))[33 : 33 + len(LOSS.split()) + 11]
    assert [(row["phase"][0], row["block"]) for row in found] == [
        *[("f", None), ("f", "head"), *[("f", "loss")] * 3, *[("b", "loss")] * 3, *[("b", "head")] * 2],
        *[*[("b", None)] * 3, *[("b", "mlp")] * 10, ("b", "attention")],
    ]


@pytest.mark.parametrize("shaped", [True, False])
def test_a_cnn_gets_phases_and_no_layers(shaped):
    convolutions, gradients = ["pad conv:a relu conv:b relu conv:c add"] * 4, ["convGrad:a convGrad:b reluGrad"] * 6
    found = parts(join(convolutions, "mm softmax ones mm mm", gradients, "adam adam"), shaped=shaped)
    assert [row["phase"] for row in found] == ["forward"] * 30 + ["backward"] * 21 + ["optimizer"] * 2
    assert {row["layer"] for row in found} == {None}


@both_ways
@pytest.mark.parametrize("text", ["mm", "add mm:a mm:b", UPDATE, "mm:a " * 40, "mm:a mm:b mm:c " * 20, "mm relu " * 30])
def test_loops_that_are_no_layers(text, named):
    assert layers(text, named=named) == []


@both_ways
@pytest.mark.parametrize("seed", range(30))
def test_any_sequence_is_labelled_without_overlap(seed, named):
    noise = random.Random(seed)
    words = join(DENSE, MOE, BACKWARD, LOSS, "embed argmax adam |").split()
    pieces = [noise.choice([DENSE, MOE, BACKWARD, *noise.choices(words, k=4)]) for _ in range(60)]
    text = join("add", pieces).split()
    found = parts(" ".join(word for word in text if noise.random() > 0.03 * (seed % 3)), named=named)
    passes = [row["pass_id"] for row in found if row["pass_id"]]
    assert passes == sorted(passes)
    assert all(row["phase"] and row["microbatch"] is not None for row in found if row["layer"] is not None)
