"""One row per kernel with hardware counters, by the formulas of its device. As in the vendor's tables, a figure is 0
where its divisor is, and for a kind of core that the kernel does not use.

version: 1
grain: task_uid
into: rec_counters
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from ascendql.engine.columns import from_numpy, to_numpy

READS = {
    "kernels": "SELECT * FROM raw_core_counters",
    "formulas": "SELECT device_id, core, scale, weights FROM src_raw_formulas ORDER BY device_id, position",
}
COLUMNS = {
    "task_uid": ("BIGINT", "its row in rec_kernels"),
    "device_id": ("BIGINT", "NPU number on its host"),
    "counters": ("DOUBLE[]", "in the order of rec_counter_names"),
}

Reals = NDArray[np.float64]


def run(kernels: pa.RecordBatchReader, formulas: pa.Table) -> Iterator[pa.Table]:
    listed = formulas.to_pylist()
    for batch in kernels:
        columns = {name: to_numpy(pa.chunked_array([batch[name]])) for name in batch.schema.names}
        for device_id in np.unique(columns["device_id"]):
            on_device = columns["device_id"] == device_id
            own = {name: values[on_device] for name, values in columns.items()}
            figures = np.stack([_figure(own, formula) for formula in listed if formula["device_id"] == device_id], 1)
            values = from_numpy(figures.ravel(), np.isfinite(figures.ravel()))
            counters = pa.FixedSizeListArray.from_arrays(values, figures.shape[1])
            arrays = [from_numpy(own["task_uid"]), from_numpy(own["device_id"]), counters]
            yield pa.Table.from_arrays(arrays, ["task_uid", "device_id", "counters"])


def _figure(kernels: dict[str, Reals], formula: dict[str, Any]) -> Reals:
    core, scale = formula["core"], formula["scale"]
    cycles, total_us = kernels[f"{core}_cycles"], kernels[f"{core}_total_us"]

    def weighted(sign: int) -> Reals:
        terms = [(weight, kernels[f"{core}_c{n}"]) for n, weight in enumerate(formula["weights"]) if weight * sign > 0]
        return sum((abs(weight) * counter for weight, counter in terms), np.zeros(len(cycles)))

    if scale in ("total_time", "total_cycles"):
        return total_us if scale == "total_time" else cycles
    if scale == "amount":
        return weighted(1) - weighted(-1)
    if scale == "quotient":
        return _divide(weighted(1), weighted(-1))
    factors: dict[str, Reals | int] = {"ratio": 1, "time": total_us, "rate": kernels["core_mhz"] * 1e6}
    return _divide(weighted(1), cycles) * factors[scale]


def _divide(dividends: Reals, divisors: Reals) -> Reals:
    return np.divide(dividends, divisors, out=np.zeros(len(dividends)), where=divisors != 0)
