"""Kernel sequences written as words, and their labels, without DuckDB.

A word is a kernel's type, then optionally `:` and a stand-in for its shapes. `@7` puts it on stream 7, beside the
kernel before it. `|` is a pause for a point-to-point call.
"""

import pyarrow as pa

from ascendql.model.labels import label_kernels
from ascendql.model.serving import find_steps

ROLES = {
    "mm": "matmul",
    "attn": "inference_attention",
    "attnGrad": "attention",
    "delta": "linear_attention",
    "prolog": "attention_helper",
    "gmm": "grouped_matmul",
    "dispatch": "exchange",
    "combine": "exchange",
    "gate": "routing",
    "norm": "norm",
    "addnorm": "norm",
    "normGrad": "norm",
    "act": "activation",
    "actGrad": "activation",
    "embed": "embedding",
    "argmax": "sampling",
    "adam": "optimizer",
    "conv": "conv",
    "convGrad": "conv",
    "ones": "ones",
}
CUBES = ("mm", "attn", "attnGrad", "delta", "prolog", "gmm", "conv", "convGrad")
CALL_COLUMNS = ("device_id", "start_ns", "end_ns", "is_p2p")


def tables(text, named=True, shaped=True):
    kernels, operators, calls, now = [], {}, [], 0
    for token in text.split():
        word, _, stream = token.partition("@")
        if word == "|":
            calls.append((0, now, now + 5, 1))
        else:
            start = now - 5 if stream else now
            operator = operators.setdefault(word, len(operators))
            kernels.append((0, len(kernels), operator, int(stream or 0), start, start + (3 if stream else 9), 0, 1))
        now += 0 if stream else 10
    described = []
    for word, number in operators.items():
        kind, _, shapes = word.partition(":")
        is_gradient = named and kind.endswith("Grad")
        described.append(
            {"operator_id": number, "kind": kind, "shapes": shapes if shaped else None, "is_cube": kind in CUBES}
            | {"role": ROLES.get(kind) if named else None, "is_gradient": is_gradient, "is_backward": is_gradient}
            | {"output_elements": float(number) if shaped else float("nan")}
        )
    names = ("device_id", "task_uid", "operator_id", "stream_id", "start_ns", "end_ns", "is_aside", "step_id")
    return _integers(names, kernels), pa.Table.from_pylist(described), _integers(CALL_COLUMNS, calls)


def _integers(names, rows):
    return pa.table({name: pa.array([row[at] for row in rows], pa.int64()) for at, name in enumerate(names)})


def parts(text, **options):
    """Each kernel's word, with its row of kernel_parts."""
    hints = pa.table({"task_uid": pa.array([], pa.int64()), "phase": pa.nulls(0), "block": pa.nulls(0)})
    (found,) = label_kernels(*tables(text, **options), hints)
    words = [word for word in text.split() if word != "|"]
    return [row | {"word": word} for word, row in zip(words, found.to_pylist(), strict=True)]


def layers(text, **options):
    """Each run of a layer, in order: phase, micro-batch, layer and its words."""
    found = {}
    for row in parts(text, **options):
        if row["layer"] is not None:
            found.setdefault((row["pass_id"], row["phase"], row["microbatch"], row["layer"]), []).append(row["word"])
    return [(*key[1:], " ".join(words)) for key, words in found.items()]


def steps(text, **options):
    """The words of each step."""
    kernels, *rest = tables(text, **options)
    timed = list(zip(kernels["start_ns"].to_pylist(), text.split(), strict=True))
    rows = [row for piece in find_steps(kernels, *rest) for row in piece.to_pylist()]
    return [" ".join(word for start, word in timed if row["start_ns"] <= start < row["end_ns"]) for row in rows]
