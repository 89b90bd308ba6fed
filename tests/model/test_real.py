"""The real transformer and the real CNN."""

import csv
import hashlib

import pytest

from support.results import read_csv, rows

TRANSFORMER = "captures/real/pytorch-4ranks-partial"


def millis(ms):
    return pytest.approx(ms * 1e6, abs=0.06e6)


def test_layers_blocks_mfu_and_bubble_of_the_transformer(shared, analysed):
    out = analysed(shared / TRANSFORMER)
    layers = "SELECT rank, phase, kernels, count(*), max(layer), max(microbatch), sum(kernel_ns) FROM layers"
    assert rows(out, f"{layers} GROUP BY ALL ORDER BY ALL") == [
        (0, "backward", 36, 28, 13, 1, millis(137.08)),
        (0, "forward", 31, 28, 13, 1, millis(58.42)),
        (2, "backward", 36, 28, 13, 1, millis(137.99)),
        (2, "forward", 31, 28, 13, 1, millis(58.48)),
    ]
    blocks = {row[:3]: row[3] for row in rows(out, "SELECT rank, phase, block, kernel_ns FROM blocks")}
    for part, ms in {
        (2, "forward", "head"): 14.81,
        (2, "backward", "head"): 63.30,
        (2, "forward", "loss"): 73.20,
        (2, "backward", "loss"): 27.16,
        (0, "backward", "embedding"): 10.27,
        (0, "optimizer", None): 15.01,
    }.items():
        assert blocks[part] == millis(ms)
    efficiency = "SELECT round(peak_tflops, 1), round(mfu, 3), coverage FROM efficiency ORDER BY rank"
    assert rows(out, efficiency) == [(270.3, 0.076, 1), (None,) * 3, (270.3, 0.111, 1), (None,) * 3]
    bubbles = [(millis(ms),) for ms in (312.2, 321.3, 71.0, 73.3)]
    assert rows(out, "SELECT bubble_ns FROM rank_steps ORDER BY rank") == bubbles
    ((cost, saving),) = rows(out, "SELECT cost_ns, saving_ns FROM findings WHERE check_id = 'unfused_loss'")
    assert cost == millis(100.3)
    assert 0.5 * cost < saving < cost


@pytest.mark.parametrize("rank", [0, 2])
def test_the_layers_are_found_with_every_name_and_type_replaced(shared, analysed, tmp_path, rank):
    table = read_csv(next((shared / TRANSFORMER).glob(f"rank_{rank}_*/*/kernel_details.csv")))
    with (tmp_path / "kernel_details.csv").open("w", newline="") as file:
        writer = csv.DictWriter(file, list(table[0]))
        writer.writeheader()
        for row in table:
            writer.writerow(
                row | {name: f"k{hashlib.sha1(row[name].encode()).hexdigest()[:8]}" for name in ("Name", "Type")}
            )
    places = "SELECT phase, microbatch, layer, kernels, start_ns FROM layers"
    named = rows(analysed(shared / TRANSFORMER), f"{places} WHERE rank = {rank} ORDER BY start_ns")
    assert rows(analysed(tmp_path, emit="parquet"), f"{places} ORDER BY start_ns") == named


def test_the_cnn_has_phases_and_no_layers(shared, analysed):
    out = analysed(shared / "captures/real/pytorch-db-level2/rank0_ascend_pt")
    assert rows(out, "FROM layers") == []
    convolutions = "SELECT phase, count(*) FROM kernels JOIN kernel_parts USING (task_uid) WHERE role = 'conv'"
    assert rows(out, f"{convolutions} GROUP BY ALL ORDER BY ALL") == [("backward", 9), ("forward", 5)]
    assert rows(out, "SELECT round(sum(flops) / 1e9, 1) FROM kernels WHERE role = 'conv'") == [(136.4,)]
    remedies = dict(rows(out, "SELECT check_id, remedy FROM findings"))
    assert "gradient_overlap" not in remedies
    # Two remedies name one option with opposite values, so one of them must give the trade-off.
    assert "allow_internal_format = False" in remedies["compile"]
    assert "measure with True and with False" in remedies["layout_conversion"]


@pytest.mark.parametrize(
    "capture",
    [
        TRANSFORMER,
        "captures/real/pytorch-db-level2/rank0_ascend_pt",
        "captures/real/pytorch-text-level2/rank0_ascend_pt",
    ],
)
def test_flops_never_exceed_what_the_counters_allow(shared, analysed, capture):
    query = """
        SELECT
            any_value(flops) / product(value) / CASE
                WHEN NOT contains(any_value(input_data_types), 'FLOAT;FLOAT') OR any_value(role) = 'attention' THEN 8192
                WHEN any_value(role) = 'conv' THEN 4096
                ELSE 2048
            END,
            any_value(peak_share)
        FROM kernels JOIN kernel_counters USING (capture_id, task_uid)
        WHERE flops IS NOT NULL AND counter IN ('aic_total_cycles', 'aic_mac_ratio')
        GROUP BY capture_id, task_uid
    """
    shares = rows(analysed(shared / capture), query)
    assert len(shares) > 20
    assert 0.9 < max(counted for counted, _ in shares) <= 1
    assert max(share for _, share in shares) <= 1
