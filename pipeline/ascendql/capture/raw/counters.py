"""What the eight hardware counters of a core mean, in each group that `sample.json` can name."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from ascendql.capture.model import Notes
from ascendql.capture.prof_metadata import Part


class Metric(NamedTuple):
    """A weighted sum of events. `scale` says what becomes of it: see the stage raw_counters."""

    name: str
    scale: str
    events: Mapping[int, float]


def _pipe(name: str, *events: int, suffix: str = "") -> list[Metric]:
    return [Metric(f"{name}_time", "time", dict.fromkeys(events, 1)), _ratio(name, *events, suffix=suffix)]


def _ratio(name: str, *events: int, suffix: str = "") -> Metric:
    return Metric(f"{name}_ratio{suffix}", "ratio", dict.fromkeys(events, 1))


def _bandwidth(name: str, bits: int, *events: int) -> Metric:
    return Metric(name, "rate", dict.fromkeys(events, bits / 2**33))


def _amount(name: str, events: Mapping[int, float]) -> Metric:
    return Metric(name, "amount", events)


# A weight of -1 marks the divisor.
_ICACHE = Metric("icache_miss_rate", "quotient", {0x55: 1, 0x54: -1})
GROUPS: Mapping[str, list[Metric]] = {
    "PipeUtilization": [
        *_pipe("vec", 0x8),
        *_pipe("mac", 0xA),
        *_pipe("scalar", 0x9),
        *_pipe("mte1", 0xB),
        *_pipe("mte2", 0xC),
        *_pipe("mte3", 0xD),
        _ICACHE,
    ],
    "PipeUtilizationExct": [
        *_pipe("mac", 0x416, 0x417, 0x49, 0x4A, suffix="_extra"),
        *_pipe("scalar", 0x9),
        *_pipe("mte1", 0x302, suffix="_extra"),
        *_pipe("mte2", 0xC),
        *_pipe("fixpipe", 0x303),
        _ICACHE,
    ],
    "PipelineExecuteUtilization": [
        *_pipe("vec_exe", 0x12C),
        *_pipe("mac_exe", 0x49, 0x4A),
        *_pipe("scalar_exe", 0x9),
        *_pipe("mte1_exe", 0x302),
        *_pipe("mte2_exe", 0xC),
        *_pipe("mte3_exe", 0xD),
        *_pipe("fixpipe_exe", 0x303),
    ],
    "ArithmeticUtilization": [
        _ratio("mac_fp16", 0x49),
        _ratio("mac_int8", 0x4A),
        _ratio("vec_fp32", 0x4B),
        _ratio("vec_fp16", 0x4C, 0x4D),
        _ratio("vec_int32", 0x4E),
        _ratio("vec_misc", 0x4F),
        _amount("cube_fops", {0x49: 8192, 0x4A: 16384}),
        _amount("vector_fops", {0x4B: 64, 0x4C: 128, 0x4D: 64, 0x4E: 64, 0x4F: 32}),
    ],
    "ResourceConflictRatio": [
        _ratio("vec_bankgroup_cflt", 0x64),
        _ratio("vec_bank_cflt", 0x65),
        _ratio("vec_resc_cflt", 0x66),
    ],
    "Memory": [
        _bandwidth("ub_read_bw", 1024, 0x15),
        _bandwidth("ub_write_bw", 1024, 0x16),
        _bandwidth("l1_read_bw", 4096, 0x31),
        _bandwidth("l1_write_bw", 2048, 0x32),
        _bandwidth("main_mem_read_bw", 64, 0x12),
        _bandwidth("main_mem_write_bw", 64, 0x13),
    ],
    "MemoryL0": [
        _bandwidth("l0a_read_bw", 4096, 0x1B),
        _bandwidth("l0a_write_bw", 4096, 0x1C),
        _bandwidth("l0b_read_bw", 2048, 0x21),
        _bandwidth("l0b_write_bw", 2048, 0x22),
        _bandwidth("l0c_read_bw", 2048, 0x27),
        _bandwidth("l0c_write_bw", 2048, 0x29),
        _bandwidth("l0c_read_bw_cube", 2048, 0x28),
        _bandwidth("l0c_write_bw_cube", 2048, 0x2A),
    ],
    "MemoryUB": [
        _bandwidth("ub_read_bw_vector", 256, 0x43, 0x17F, 0x180),
        _bandwidth("ub_write_bw_vector", 256, 0x44, 0x191),
        _bandwidth("ub_read_bw_scalar", 128, 0x37),
        _bandwidth("ub_write_bw_scalar", 128, 0x38),
    ],
    "L2Cache": [
        _amount("write_cache_hit", {0x500: 1}),
        _amount("write_cache_miss_allocate", {0x502: 1}),
        _amount("r0_read_cache_hit", {0x504: 1}),
        _amount("r0_read_cache_miss_allocate", {0x506: 1}),
        _amount("r1_read_cache_hit", {0x508: 1}),
        _amount("r1_read_cache_miss_allocate", {0x50A: 1}),
    ],
    # In KiB.
    "MemoryAccess": [
        _amount("read_main_memory_datas", {0x50D: 0.125, 0x50E: 0.125}),
        _amount("write_main_memory_datas", {0x50C: 0.125}),
        _amount("GM_to_L1_datas", {0x32: 0.25, 0x206: -0.25}),
        _amount("L0C_to_L1_datas", {0x206: 0.125}),
        _amount("L0C_to_GM_datas", {0x20C: 0.125, 0x206: -0.125}),
        _amount("GM_to_UB_datas", {0x3E: 0.125}),
        _amount("UB_to_GM_datas", {0x3D: 0.125}),
    ],
}
# The vendor's engine for the 910B and A3 counts other widths on four paths, and adds L2. Each chip gets the figures
# that its own tables would have.
_TWO_CORES: Mapping[str, list[Metric]] = {
    "Memory": [
        _bandwidth("l1_write_bw", 1024, 0x32),
        _bandwidth("l2_read_bw", 2048, 0xF),
        _bandwidth("l2_write_bw", 2048, 0x10),
    ],
    "MemoryL0": [
        _bandwidth("l0b_read_bw", 4096, 0x21),
        _bandwidth("l0c_read_bw_cube", 8192, 0x28),
        _bandwidth("l0c_write_bw_cube", 8192, 0x2A),
    ],
}
_TOTALS = [Metric("total_time", "total_time", {}), Metric("total_cycles", "total_cycles", {})]
_COUNTERS = 8


def formula_rows(
    part: Part, sample: Mapping[str, Any], has_two_cores: bool, way_out: str, notes: Notes
) -> Iterator[dict[str, object]]:
    """The rows of `src_raw_formulas` for one device, each also with the name of its column."""
    cores = [("cube", "aic_", "ai_core"), ("vector", "aiv_", "aiv")] if has_two_cores else [("cube", "", "ai_core")]
    position = 0
    for core, prefix, key in cores:
        group, events = str(sample.get(f"{key}_metrics")), _events(sample.get(f"{key}_profiling_events"))
        listed = (*GROUPS.get(group, ()), *(_TWO_CORES.get(group, ()) if has_two_cores else ()))
        metrics = list({metric.name: metric for metric in listed}.values())
        if group.startswith("Custom"):
            metrics = [_amount(f"r{event:x}", {event: 1}) for event in dict.fromkeys(events)]
        elif not metrics or not events:
            message = f"{part.path.name}/sample.json names the counters {group!r}, of which only cycles are decoded."
            notes.add("counters_not_decoded", f"{message} {way_out}", device_id=part.device_id)
        for metric in (*_TOTALS, *(metric for metric in metrics if not metric.events.keys().isdisjoint(events))):
            position += 1
            yield {
                "device_id": part.device_id,
                "position": position,
                "name": prefix + metric.name,
                "core": core,
                "scale": metric.scale,
                "weights": [metric.events.get(event, 0) for event in events] + [0] * (_COUNTERS - len(events)),
            }


def _events(listed: object) -> list[int]:
    try:
        return [int(event, 16) for event in str(listed).split(",")][:_COUNTERS]
    except ValueError:
        return []
