"""Split SQLite captures as users really bring them, and broken ones."""

import json
import shutil
import sqlite3
from contextlib import closing

import pytest

import ascendql
from ascendql.capture.attach import READERS
from ascendql.capture.metadata import MAX_METADATA_BYTES
from ascendql.errors import CaptureError
from support.results import edit, quality, rows, writable_copy

TASKS = "SELECT * EXCLUDE (capture_id) FROM tasks ORDER BY task_uid"


def analyse(capture, tmp_path, **options):
    return ascendql.analyze(capture, tmp_path / "out", emit="parquet", **options).out


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def test_an_ordinary_capture_in_any_dress_gives_the_clean_result(capture, made, analysed, tmp_path):
    for database in capture.rglob("*.db"):
        edit(database, "PRAGMA journal_mode = WAL")
        database.with_name(f"._{database.name}").write_bytes(b"\0\5\26\7 resource fork")
    for log in capture.rglob("*_start.log*"):
        log.write_bytes(log.read_bytes().replace(b"\n", b"\r\n"))
    for name in ("info.json", "start_info", "sample.json"):
        for path in capture.rglob(f"{name}*"):
            path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes())
            path.with_name(f"._{path.name}").write_bytes(b"\0\5\26\7")
    for path in capture.rglob("end_info*"):
        path.unlink()
    (capture / "device_0/sqlite/ascend_task.db").touch()
    edit(capture / "host/sqlite/runtime.db", 'ALTER TABLE HostTask ADD COLUMN "new, odd one" BLOB')
    (capture / "host/sqlite").rename(tmp_path / "elsewhere")
    (capture / "host/sqlite").symlink_to(tmp_path / "elsewhere")
    renamed = capture.rename(capture.with_name('it\'s "run" [1] 100% 性能?#*'))
    before = contents(renamed) | contents(tmp_path / "elsewhere")
    out = ascendql.analyze(renamed, tmp_path / "lr=0.1 [a]'s" / "结果").out
    assert rows(out, TASKS) == rows(analysed(made()), TASKS)
    assert contents(renamed) | contents(tmp_path / "elsewhere") == before


def test_rows_that_are_only_in_the_write_ahead_log_are_read(capture, tmp_path):
    with closing(sqlite3.connect(capture / "host/sqlite/ge_info.db")) as writer:
        writer.executescript("PRAGMA journal_mode = WAL; UPDATE TaskInfo SET op_name = 'Late'")
        assert rows(analyse(capture, tmp_path), "SELECT DISTINCT name FROM kernels") == [("Late",)]


@pytest.mark.parametrize(
    ("last", "change", "lost"),
    [
        (122880, "", 0),
        (122881, "", 0),
        (245760, "", 0),
        (122880, "DELETE FROM ApiData WHERE id = 'call9999'", 1),
        (122881, f"UPDATE ApiData SET rowid = {2**60} WHERE id = 'call122881'", 0),
        (122881, "UPDATE ApiData SET thread_id = 'text', item_id = CAST(x'ff' AS TEXT) WHERE id = 'call9999'", 0),
    ],
)
def test_a_long_table_is_read_to_its_last_row_and_in_order(capture, tmp_path, last, change, lost):
    edit(
        capture / "host/sqlite/api_event.db",
        f"""WITH RECURSIVE n(i) AS (SELECT count(*) + 1 FROM ApiData UNION ALL SELECT i + 1 FROM n WHERE i < {last})
        INSERT INTO ApiData SELECT 'ACL_RTS', 'call' || i, 'acl', 1, '0', a.start + 9 * i, a.start + 9 * i + 5, -1
        FROM n, (SELECT start FROM ApiData LIMIT 1) AS a; {change}""",
    )
    out = analyse(capture, tmp_path / "it's 100%? [a]")
    assert rows(out, "SELECT count(*), arg_max(name, call_uid) FROM api_calls") == [(last - lost, f"call{last}")]


def test_times_above_2_to_the_53_keep_their_last_bit(capture, made, analysed, tmp_path):
    shift = 2**55 + 1
    edit(
        capture / "device_0/sqlite/soc_log.db",
        f"""UPDATE AcsqTask SET start_time = start_time + {shift};
        UPDATE SubtaskTime SET start_time = start_time + {shift}, end_time = end_time + {shift}""",
    )
    edit(capture / "device_0/sqlite/step_trace.db", f"UPDATE DeviceTaskFlip SET timestamp = timestamp + {shift}")
    path = capture / "device_0/start_info.0"
    start = json.loads(path.read_text())
    path.write_text(json.dumps(start | {"clockMonotonicRaw": str(int(start["clockMonotonicRaw"]) + shift)}))
    assert rows(analyse(capture, tmp_path), TASKS) == rows(analysed(made()), TASKS)


def test_fractions_in_integer_columns_are_kept(made, analysed):
    capture = made("graph")
    with closing(sqlite3.connect(f"{capture.as_uri()}/device_0/sqlite/soc_log.db?immutable=1", uri=True)) as log:
        stored = [length for (length,) in log.execute("SELECT task_time FROM AcsqTask")]
    assert any(length % 1 for length in stored)
    found = rows(analysed(capture), "SELECT duration_ns FROM tasks WHERE context_id IS NULL ORDER BY 1")
    assert found == sorted((round(length),) for length in stored)


def test_odd_values_are_repaired_and_counted(capture, tmp_path):
    edit(
        capture / "host/sqlite/ge_info.db",
        """UPDATE TaskInfo SET op_name = CAST(x'41ff42' AS TEXT) WHERE op_type = 'Gelu';
        UPDATE TaskInfo SET block_num = 'many' WHERE op_type = 'Gelu'""",
    )
    out = analyse(capture, tmp_path)
    ((name, blocks, count),) = rows(
        out, "SELECT name, block_num, count(*) FROM kernels WHERE op_type = 'Gelu' GROUP BY ALL"
    )
    assert (name, blocks) == ("A\ufffdB", None)
    assert quality(out)["invalid_utf8"] == quality(out)["values_not_numeric"] == count


def test_the_oldest_schema_has_block_dim_and_no_kernel_name(capture, made, analysed, tmp_path):
    edit(capture / "host/sqlite/runtime.db", "ALTER TABLE HostTask DROP COLUMN kernel_name")
    edit(
        capture / "host/sqlite/ge_info.db",
        """ALTER TABLE TaskInfo DROP COLUMN block_dim; ALTER TABLE TaskInfo RENAME block_num TO block_dim;
        ALTER TABLE TaskInfo RENAME mix_block_num TO mix_block_dim""",
    )
    assert rows(analyse(capture, tmp_path), TASKS) == rows(analysed(made()), TASKS)


def test_a_view_in_a_capture_is_never_run(capture, tmp_path):
    (tmp_path / "private.txt").write_text("not for the result")
    edit(
        capture / "host/sqlite/ge_info.db",
        f"""ALTER TABLE TaskInfo RENAME TO kept;
        CREATE VIEW TaskInfo AS SELECT kept.*, content AS op_name FROM kept, read_text('{tmp_path}/private.txt')""",
    )
    out = analyse(capture, tmp_path)
    assert rows(out, "SELECT DISTINCT name FROM kernels") == [(None,)]
    assert quality(out)["no_operator_info"] == 1


def cut(path, size):
    path.write_bytes(path.read_bytes()[:size])


@pytest.mark.parametrize(
    ("name", "damage", "cause"),
    [
        ("host/sqlite/runtime.db", lambda path: path.write_bytes(b"garbage " * 999), "not a database"),
        ("host/sqlite/ge_info.db", lambda path: cut(path, 9000), "malformed"),
        ("host/sqlite/ge_info.db", lambda path: cut(path, -100), "cut off"),
        ("host/sqlite/ge_info.db", lambda path: edit(path, "ALTER TABLE TaskInfo DROP COLUMN task_id"), "task_id"),
        ("device_0/sqlite/soc_log.db", lambda path: cut(path, 9000), "malformed"),
        ("device_0/info.json.0", lambda path: cut(path, 50), "cut off"),
        ("device_0/start_info.0", lambda path: path.unlink(), "missing"),
        ("device_0/dev_start.log.0", lambda path: cut(path, 30), "cntvct"),
        ("host/info.json", lambda path: path.write_text("[" * 100_000), "nested"),
        ("host/info.json", lambda path: path.write_text('{"a":' * 100 + "1" + "}" * 100), "nested"),
        ("host/info.json", lambda path: path.write_bytes(b" " * (MAX_METADATA_BYTES + 1)), "larger than"),
        ("host", lambda path: shutil.rmtree(path / "sqlite"), "nothing was recorded"),
    ],
)
def test_a_broken_file_is_named(capture, tmp_path, name, damage, cause):
    damage(capture / name)
    with pytest.raises(CaptureError, match=cause) as raised:
        analyse(capture, tmp_path)
    assert str(capture / name) in str(raised.value)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["input"]


@pytest.mark.parametrize("name", ["device_0/sqlite/soc_log.db", "device_0/start_info.0"])
def test_of_two_devices_the_readable_one_is_delivered(made, analysed, tmp_path, cli, name):
    capture = writable_copy(made("two-devices"), tmp_path / "capture")
    (capture / name).write_bytes(b"garbage " * 999)
    done = cli("analyze", capture, "-o", tmp_path / "out")
    assert done.returncode == 3
    assert str(capture / name) in done.stderr
    totals = "SELECT device_id, count(*), sum(duration_ns) FROM tasks GROUP BY ALL ORDER BY ALL"
    assert rows(tmp_path / "out", totals) == rows(analysed(made("two-devices")), totals)[1:]


def test_an_unexpected_exception_fails_only_its_capture(made, tmp_path, monkeypatch):
    monkeypatch.setitem(READERS, "text", lambda layout, workspace: {}["surprise"])
    result = ascendql.analyze([made(), made(form="text")], tmp_path / "out", emit="parquet", jobs=1)
    assert {entry.input_kind: entry.status for entry in result.captures} == {"sqlite": "ok", "text": "failed"}
    (error,) = result.errors
    assert error.startswith(f"{made(form='text')}: ascendql failed with KeyError in test_reading.py")


def test_tasks_left_over_from_an_export_of_one_iteration_are_derived_again(made, analysed, tmp_path):
    whole = made("bench", tasks=500, derived=True)
    capture = writable_copy(whole, tmp_path / "capture")
    edit(
        capture / "device_0/sqlite/ascend_task.db",
        "DELETE FROM AscendTask WHERE rowid > 50; UPDATE AscendTask SET index_id = 2",
    )
    out = analyse(capture, tmp_path)
    assert rows(analysed(whole), "SELECT tasks_source FROM devices") == [("stored",)]
    assert rows(out, "SELECT tasks_source FROM devices") == [("derived",)]
    assert rows(out, TASKS) == rows(analysed(whole), TASKS)
    assert quality(out)["partial_export"] == 1


def test_any_path_in_or_above_a_capture_finds_it_once(capture, tmp_path):
    (capture.parent / "loop").symlink_to(capture.parent)
    paths = [capture.parent, capture, capture / "host", capture / "device_0/sqlite/soc_log.db"]
    assert [entry.path for entry in ascendql.analyze(paths, tmp_path / "out", emit="parquet").captures] == [
        str(capture)
    ]


def test_folders_beyond_the_depth_limit_are_refused(tmp_path):
    tmp_path.joinpath("input", *"d" * 40).mkdir(parents=True)
    with pytest.raises(CaptureError, match="folders deep"):
        analyse(tmp_path / "input", tmp_path)
