"""Finding the layers in 250,000 and 500,000 kernels: twice the kernels should take about twice the time."""

from given import given_rows

from ascendql.engine.run import Settings, Sink, run_stages
from ascendql.engine.session import Connection, open_database, scalar
from ascendql.library import load_graph

SIZES = (250_000, 500_000)
LAYERS, SIZES_OF_BATCH = 32, 200
CASES = {
    "marked steps": (True, True),
    "marked steps, unknown names": (True, False),
    "no marks, so steps too": (False, True),
    "no marks, unknown names": (False, False),
}

_LAYER = (
    *("MatMulV2", "Rope", "ScatterPaKvCache", "FusedInferAttentionScore", "MatMulV3", "AddRmsNorm", "MatMul"),
    *(
        "MoeGatingTopK",
        "MoeInitRouting",
        "GroupedMatmul",
        "SwiGlu",
        "GroupedMatmul",
        "Cast",
        "MoeFinalize",
        "AddRmsNorm",
    ),
)
_STEP = ("Cast", "Embedding", "RmsNorm", *_LAYER * LAYERS, "BatchMatMul", "Cast", "ArgMaxV2")
# The batch changes from step to step, so that no step can take the labels of an earlier one.
_KERNELS = """
SELECT
    0 AS device_id, 2 AS stream_id, {length} * step + slot AS task_uid,
    1000 * task_uid + 1 AS start_ns, 900 AS duration,
    if({named}, kind, 'k' || hash(kind)) AS op_type, op_type AS name,
    concat(step % {batches} + 1, ',1024') AS input_shapes,
    if(kind ILIKE '%matmul%' OR kind LIKE '%Attention%', 'AI_CORE', 'AI_VECTOR_CORE') AS core_type
FROM range({steps}) AS steps (step), (SELECT unnest({kinds}) AS kind, unnest(range({length})) AS slot)
"""
_STEPS = """
SELECT range AS step_id, 1000 * {length} * range AS start_ns, start_ns + 1000 * {length} - 1 AS end_ns
FROM range({marks})
"""


def measure() -> None:
    _seconds(len(_STEP) * 3, True, True)  # Imports are no part of the search.
    for case, how in CASES.items():
        small, large = (_seconds(kernels, *how) for kernels in SIZES)
        print(
            f"{case:<30}{small:.2f} s for {SIZES[0]:,} kernels, {large:.2f} for {SIZES[1]:,}; ratio {large / small:.2f}"
        )


def _seconds(kernels: int, is_marked: bool, is_named: bool) -> float:
    """Of the stages that search, with reading their input and storing their result."""
    steps = kernels // len(_STEP)
    sizes = {"length": len(_STEP), "steps": steps, "marks": steps * is_marked, "batches": SIZES_OF_BATCH}
    records = {"rec_kernels": _KERNELS, "rec_steps": _STEPS, "rec_devices": "SELECT 0 AS device_id"}

    def check(cursor: Connection) -> None:
        found = scalar(cursor, "SELECT (count(layer), max(layer) + 1, max(pass_id), max(microbatch)) FROM kernel_parts")
        if found != (steps * LAYERS * len(_LAYER), LAYERS, steps, 0):
            raise RuntimeError(
                f"{steps:,} steps gave these kernels in layers, layers, passes and micro-batches: {found}"
            )

    with open_database() as connection:
        loaders = {
            name: given_rows(connection, name, sql.format(kinds=list(_STEP), named=is_named, **sizes))
            for name, sql in records.items()
        }
        seconds = run_stages(
            connection, load_graph(), loaders, [Sink("check", ("kernel_parts",), check)], Settings(workers=1)
        )
    return seconds["kernel_parts"] + seconds.get("forward_passes", 0)


if __name__ == "__main__":
    measure()
