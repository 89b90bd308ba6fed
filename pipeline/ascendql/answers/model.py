"""Time, FLOPs and MFU by the parts of the model."""

from dataclasses import asdict, dataclass
from pathlib import Path

from ascendql.answers.top import LEVEL_1, Selection, why_no_kernels
from ascendql.errors import AscendqlError
from ascendql.loaders import rows_loader
from ascendql.options import require_choice
from ascendql.result.stages import Row, fetch_rows, recorded_loaders

DEVICE = ("capture_id", "rank", "device_id")
COLUMNS = {
    "phase": (*DEVICE, "phase", "kernels", "kernel_ns", "exchange_ns", "share", "flops", "mfu", "coverage"),
    "block": (*DEVICE, "phase", "block", "kernels", "kernel_ns", "exchange_ns", "share", "flops", "mfu", "coverage"),
    "layer": (
        *(*DEVICE, "phase", "layer", "is_moe", "runs", "kernels", "kernel_ns", "exchange_ns", "duration_ns"),
        *("flops", "mfu", "coverage", "like_kernels", "like_kernel_ns", "like_duration_ns", "is_slower", "is_longer"),
    ),
}
_TABLES = ("blocks", "layers", "efficiency", "rank_steps")


@dataclass(frozen=True)
class Model:
    """Device by device. `parts` are phases or blocks, per step; `layers` are per run."""

    devices: list[Row]
    parts: list[Row]
    layers: list[Row]
    notes: list[str]


def model_parts(out: Path, by: str = "block", selection: Selection | None = None) -> Model:
    require_choice("--by", by, tuple(COLUMNS))
    selection = selection or Selection()
    loaders = recorded_loaders(out, _TABLES) | {"top_choices": rows_loader([asdict(selection) | {"group_by": by}])}
    order = "ORDER BY rank, capture_id, device_id"
    stages = {"model_devices": order, "model_blocks": f"{order}, position", "model_layers": f"{order}, position"}
    devices, parts, layers = fetch_rows(loaders, {stage: f"FROM {stage} {by}" for stage, by in stages.items()}).values()
    if not devices:
        raise AscendqlError(why_no_kernels(out, selection))
    return Model(devices, parts, layers, _notes(devices))


def _notes(devices: list[Row]) -> list[str]:
    if all(device["flops"] is None for device in devices):
        return [f"no matmul, attention or convolution has shapes that tell its FLOPs. Shapes need {LEVEL_1}."]
    if any(device["peak_tflops"] is None for device in devices):
        return ["the capture does not tell the chip's cores and clock. For MFU, analyse with --set peak_tflops=N."]
    if any((device["mfu"] or 0) > 1 for device in devices):
        return ["MFU is above 100%, so the peak or the shapes are wrong. Analyse with --set peak_tflops=N."]
    return []
