"""`ascendql inspect`."""

import json

import pytest

from ascendql.errors import AscendqlError
from ascendql.inspection import all_rows_query, open_stages
from ascendql.library import load_graph
from ascendql.options import Options, Resources
from ascendql.progress import Quiet
from support.results import rows, writable_copy


def inspect(path, sql):
    with open_stages(path, sql, Options(), Resources(), Quiet()) as (connection, errors):
        return connection.execute(sql).fetchall(), errors


def test_the_command_prints_a_private_stage_and_writes_nothing(cli, made, tmp_path):
    done = cli("inspect", made(), "rec_devices", "--format", "json", cwd=tmp_path)
    [device] = json.loads(done.stdout)
    assert (done.returncode, list(device), list(tmp_path.iterdir())) == (
        0,
        list(load_graph()["rec_devices"].columns),
        [],
    )


def test_the_text_of_a_stage_gives_the_rows_of_that_stage(made, analysed):
    stage = load_graph()["kernel_stats"]
    own = ", ".join(name for name in stage.columns if name.endswith("_ns"))
    found, _ = inspect(made(), f"SELECT {own} FROM ({stage.sql}) ORDER BY ALL")
    assert found == rows(analysed(made()), f"SELECT {own} FROM kernel_stats ORDER BY ALL") != []


def test_a_query_joins_both_phases_over_several_captures_and_names_the_broken_one(made, tmp_path):
    for rank in range(3):
        capture = writable_copy(made(rank=rank), tmp_path / f"rank{rank}" / made(rank=rank).name)
    (capture / "host/sqlite/runtime.db").write_bytes(b"garbage " * 999)
    sql = "SELECT j.rank, d.device_id FROM job_devices AS j JOIN rec_devices AS d USING (capture_id) ORDER BY ALL"
    found, [error] = inspect(tmp_path, sql)
    assert (found, "rank2" in error) == ([(0, 0), (1, 1)], True)


def test_a_table_that_the_job_corrects_is_shown_as_the_result_has_it(made, analysed, tmp_path):
    for rank in range(2):
        capture = made(rank=rank, ranks=2, slow_rank=1)
        writable_copy(capture, tmp_path / f"rank{rank}" / capture.name)
    sql = "SELECT rank, kind, cause, sum(duration_ns) FROM ledger GROUP BY ALL ORDER BY ALL"
    found, _ = inspect(tmp_path, sql)
    assert found == rows(analysed(tmp_path, emit="parquet"), sql)
    assert (0, "peer_wait", "slow_rank") in [row[:3] for row in found]


def test_a_wrong_stage_or_a_result_is_explained(made, analysed):
    with pytest.raises(AscendqlError, match=r"no stage 'kernals'\. Did you mean kernels"):
        all_rows_query(load_graph(), "kernals")
    with pytest.raises(AscendqlError, match="is a result"):
        inspect(analysed(made()), "FROM kernels")
