"""What changed between two results, per step, largest cause first."""

from collections import defaultdict
from dataclasses import asdict, dataclass
from functools import partial, reduce
from pathlib import Path
from typing import TYPE_CHECKING

from ascendql.answers.pairs import Device, list_devices, pair_devices
from ascendql.engine.run import query_loader
from ascendql.errors import AscendqlError
from ascendql.forwarding import forward
from ascendql.loaders import rows_loader
from ascendql.result.connection import open_views
from ascendql.result.manifest import read_manifest
from ascendql.result.stages import Row, fetch_rows, select_recorded
from ascendql.wording import phrase

if not TYPE_CHECKING:
    __getattr__ = forward(__name__, compare="ascendql.comparison")  # Release 1.0 had it here.

SIDES = ("base", "new")
# A step is judged by its time on the device, which a range on the host need not cover.
METRICS = {"computing": "computing", "step": "e2e"}
SECTIONS = ("figure", "type", "shape", "name")
# Warn if the steps hold less than this share of a device's computing, because only steps are compared.
MIN_COMPUTING_SHARE = 0.95
_TABLES = ("captures", "devices", "settings", "steps", "overall", "step_overall", "kernels")
# Release 1.0 left the lead-in out of a step, and had another rule for waits. This makes a newer side match.
_AS_BEFORE_THE_LEDGER = (
    "e2e_ns - coalesce(lead_in_ns, 0) AS e2e_ns, free_ns - coalesce(lead_in_ns, 0) AS free_ns, "
    "NULL::BIGINT AS wait_ns, NULL::BIGINT AS transmit_ns"
)
_QUERIES = {
    "compared_steps": "SELECT pair, side, count(*) AS steps, min(step_source) AS source, "
    "sum(computing_share) AS computing_share FROM compared_steps GROUP BY ALL",
    "compared_changes": "SELECT * EXCLUDE (position) FROM compared_changes "
    "ORDER BY position, abs(change_ns) DESC, name, op_type, core_type, input_shapes",
    "compared_settings": "FROM compared_settings ORDER BY ALL",
}


@dataclass(frozen=True)
class Pair:
    """Two devices that both did work. `changes` has rows of the stage `compared_changes` for each of `SECTIONS`."""

    base: Device
    new: Device
    base_steps: int
    new_steps: int
    # False if one side marks no steps and the other has several: a whole capture would be compared with one step.
    has_like_steps: bool
    changes: dict[str, list[Row]]

    def __str__(self) -> str:
        return str(self.new) if str(self.base) == str(self.new) else f"{self.new} against {self.base}"

    def figure(self, metric: str) -> Row:
        return next(row for row in self.changes["figure"] if row["name"] == METRICS[metric])


@dataclass(frozen=True)
class Comparison:
    """`gaps` says what could not be compared; a gate with gaps does not pass. `warnings` do not affect a gate."""

    pairs: list[Pair]
    gaps: list[str]
    warnings: list[str]


def compare_results(base: Path, new: Path, rank: int | None = None, base_rank: int | None = None) -> Comparison:
    """Compare two folders of tables, or one rank of each. That of the base is `rank` too, unless it is given."""
    outs = dict(zip(SIDES, (base, new), strict=True))
    for out in outs.values():
        open_views(out, _TABLES).close()
    ranks = {"base": rank if base_rank is None else base_rank, "new": rank}
    devices = {side: [d for d in list_devices(out) if ranks[side] in (None, d.rank)] for side, out in outs.items()}
    partners = pair_devices(devices["base"], devices["new"])
    newer = _only_side_with_ledger(outs)
    found = _fetch(outs, partners, newer)
    gaps, warnings = _unpaired(devices, partners, ranks), _setting_warnings(found["compared_settings"])
    steps = {(row["pair"], row["side"]): row for row in found["compared_steps"]}
    changes = defaultdict(list)
    for row in found["compared_changes"]:
        changes[row.pop("pair"), row["section"]].append(row)
    pairs = []
    for number, (left, right) in enumerate(partners):
        if empty := [side for side in SIDES if (number, side) not in steps]:
            gaps += [_about("empty", side, device=left if side == "base" else right) for side in empty]
            continue
        before, after = (steps[number, side] for side in SIDES)
        alike = "capture" not in (before["source"], after["source"]) or before["steps"] == after["steps"]
        sections = {name: changes[number, name] for name in SECTIONS}
        pairs.append(Pair(left, right, before["steps"], after["steps"], alike, sections))
    if newer:
        warnings.append(_about("one_ledger", newer))
    if any(pair.changes["name"] for pair in pairs):
        warnings.append(phrase("compare.by_name"))
    return Comparison(pairs, gaps, warnings + _step_warnings(found["compared_steps"]))


def require_pairs(comparison: Comparison) -> None:
    if not comparison.pairs:
        raise AscendqlError("\n".join(["there is nothing to compare.", *comparison.gaps]))


def _about(key: str, side: str, /, **values: object) -> str:
    return phrase(f"compare.{key}", side=phrase(f"compare.{side}"), **values)


def _only_side_with_ledger(outs: dict[str, Path]) -> str | None:
    sides = [side for side, out in outs.items() if "ledger" in read_manifest(out).tables]
    return sides[0] if len(sides) == 1 else None


def _fetch(outs: dict[str, Path], partners: list[tuple[Device, Device]], newer: str | None) -> dict[str, list[Row]]:
    """Both sides' rows go into one set of tables. Each capture_id gets its side as a prefix, to be unique."""
    manifests = {side: read_manifest(out) for side, out in outs.items()}

    def one(side: str, table: str) -> str:
        changed = [f"'{side}/' || capture_id AS capture_id"]
        if table == "step_overall" and side == newer:
            changed.append(_AS_BEFORE_THE_LEDGER)
        return f"SELECT * REPLACE ({', '.join(changed)}) FROM ({select_recorded(outs[side], manifests[side], table)})"

    def both(table: str) -> str:
        return " UNION ALL BY NAME ".join(one(side, table) for side in SIDES)

    devices = [
        asdict(device) | {"pair": number, "side": side, "capture_id": f"{side}/{device.capture_id}"}
        for number, pair in enumerate(partners)
        for side, device in zip(SIDES, pair, strict=True)
    ]
    loaders = {table: query_loader(both(table), view=True) for table in _TABLES}
    return fetch_rows(loaders | {"compared_devices": rows_loader(devices)}, _QUERIES)


def _unpaired(
    devices: dict[str, list[Device]], partners: list[tuple[Device, Device]], ranks: dict[str, int | None]
) -> list[str]:
    if empty := [side for side in SIDES if not devices[side]]:
        return [_about("no_device" if ranks[side] is None else "no_rank", side, rank=ranks[side]) for side in empty]
    gaps = []
    for at, side in enumerate(SIDES):
        paired = {pair[at] for pair in partners}
        if alone := dict.fromkeys(str(device) for device in devices[side] if device not in paired):
            gaps.append(_about("unpaired", side, devices=", ".join(alone)))
    return gaps


def _setting_warnings(differences: list[Row]) -> list[str]:
    listed = [phrase("compare.setting", **row) for row in differences]
    both = partial(phrase, "compare.both")
    return [phrase("compare.settings", listed=reduce(lambda a, b: both(a=a, b=b), listed))] if listed else []


def _step_warnings(sides: list[Row]) -> list[str]:
    warnings: list[str] = []
    if any(side["source"] == "capture" for side in sides):
        warnings.append(phrase("compare.no_steps"))
    shares = [side["computing_share"] for side in sides if side["computing_share"] is not None]
    if (least := min(shares, default=1)) < MIN_COMPUTING_SHARE:
        warnings.append(phrase("compare.outside", share=f"{1 - least:.0%}"))
    return warnings
