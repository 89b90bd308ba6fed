"""Whole records are kept, and the rest is counted."""

import shutil

import pytest

from ascendql.capture.raw import records
from ascendql.errors import CaptureError
from support.raw import Prof, pack, read, tensor

TASKS = 20
LOG = "device_0/data/stars_soc.data.0"


@pytest.fixture
def prof(tmp_path):
    prof = Prof(tmp_path)
    for task in range(1, TASKS + 1):
        prof.operator(100 * task, f"op{task}", task)
        prof.run(task, 10_000 * task, 10_000 * task + 50)
    return prof


def resliced(prof, size=4 * 64 + 32, announced=True):
    """Cuts the log into slices that end inside a record."""
    path = prof.write()
    data = (path / f"{LOG}.slice_0").read_bytes()
    for number, start in enumerate(range(0, len(data), size)):
        (path / f"{LOG}.slice_{number}").write_bytes(piece := data[start : start + size])
        if announced:
            (path / f"{LOG}.slice_{number}.done").write_text(f"filesize:{len(piece)}\n")
    return path


def outcome(path):
    """The numbers of the log's records that were decoded, and the counts of what was noted."""
    ticks, notes = read(path, "SELECT t, tick FROM src_raw_log", "SELECT code, count FROM src_notes")
    assert all(tick // 10_000 == task for task, tick in ticks)
    return [2 * (task - 1) + (tick % 100 > 0) for task, tick in ticks], dict(notes)


def but(*lost):
    return [number for number in range(2 * TASKS) if number not in lost]


def shorten(path, size):
    path.write_bytes(path.read_bytes()[:size])


@pytest.mark.parametrize("size", [4 * 64 + 32, 100, 7])
def test_records_straddle_slices_and_pieces(prof, monkeypatch, size):
    monkeypatch.setattr(records, "PIECE_BYTES", 150)
    assert outcome(resliced(prof, size)) == (but(), {})


def test_the_first_slices_have_aged_away(prof):
    path = resliced(prof)
    for file in path.glob(f"{LOG}.slice_[012]*"):
        file.unlink()
    assert outcome(path) == (but(*range(14)), {"slices_aged": 3, "slice_cut": 1})


@pytest.mark.parametrize(("numbers", "lost"), [((1,), range(4, 9)), ((1, 2), range(4, 14)), ((8,), range(36, 40))])
def test_the_halves_around_missing_slices_are_not_joined(prof, numbers, lost):
    path = resliced(prof)
    for number in numbers:
        (path / f"{LOG}.slice_{number}").unlink()
    kept, notes = outcome(path)
    assert (kept, notes["slices_missing"]) == (but(*lost), len(numbers))


@pytest.mark.parametrize("announced", [True, False])
def test_a_slice_in_the_middle_is_cut_short(prof, announced):
    path = resliced(prof, announced=announced)
    shorten(path / f"{LOG}.slice_2", 100)
    kept, notes = outcome(path)
    assert kept == but(10, 11, 12, 13)
    assert notes == ({"slice_cut": 4} if announced else {"slice_cut": 2, "records_lost": 4})


def test_the_run_was_interrupted_inside_a_record_of_every_file(prof):
    path = prof.write()
    for file in path.glob("*/data/*"):
        file.write_bytes(file.read_bytes() + b"12:")
    kernels, notes = read(path, "SELECT count(*) FROM rec_kernels", "SELECT DISTINCT code, count FROM src_notes")
    assert (kernels, notes) == ([(TASKS,)], [("slice_cut", 1)])


def test_bad_magic_numbers_gaps_and_absurd_times_are_counted(prof):
    log = prof.files[LOG]
    log[3] = bytes(64)
    log[30] = log[30][:8] + pack(56, (0, "Q", 2**62))
    del log[10:13]
    expected = {"records_bad_magic": 1, "records_lost": 3, "records_bad_time": 1}
    assert outcome(prof.write()) == (but(3, 10, 11, 12, 30), expected)


def test_a_count_is_believed_only_as_far_as_its_record_goes(prof):
    prof.host("additional.tensor_info", 101, (32, "I", 2**32 - 1))
    prof.host("variable.capture_op_info", 1, (84, "I", 2**32 - 1), length=64, age="unaging")
    prof.files["host/data/unaging.variable.capture_op_info"].append(pack(30, (0, "H10xI", 0x5A5A, 2**32 - 1)))
    shapes, notes = read(
        prof.write(), "SELECT input_shapes FROM rec_kernels WHERE task_id = 1", "SELECT code FROM src_notes"
    )
    assert (shapes, notes) == ([('";;;;"',)], [("slice_cut",)])


def test_another_chip_is_named_with_the_way_out(prof):
    prof.chip = 4
    with pytest.raises(CaptureError, match=r"(?s)device_0 holds raw slices of an Ascend 310P.*msprof --export=on"):
        read(prof.write(), "FROM rec_tasks")


def test_an_older_layout_is_named_with_the_way_out(prof):
    prof.device("DATA_PREPROCESS.AICPU", bytes(128))
    ((code, message),) = read(prof.write(), "SELECT code, message FROM src_notes")
    assert (code, "DATA_PREPROCESS.AICPU" in message, "msprof --export=on" in message) == ("layout_unknown", True, True)


def test_empty_data_folders_say_that_nothing_was_recorded(prof):
    path = prof.write()
    shutil.rmtree(path / "device_0" / "data")
    assert read(path, "SELECT code, device_id FROM src_notes") == [("nothing_recorded", 0)]
    for file in path.glob("host/data/*"):
        file.unlink()
    with pytest.raises(CaptureError, match="nothing was recorded"):
        read(path, "FROM rec_tasks")


def test_equal_parts_of_one_list_of_tensors_are_no_repetition(prof):
    for _ in range(2):
        prof.tensors(102, *[tensor(0, 4)] * 5)
    shapes, notes = read(prof.write(), "SELECT input_shapes FROM kernels WHERE name = 'op1'", "FROM src_notes")
    assert (shapes[0][0].count("4"), notes) == (10, [])


def test_an_absurd_counter_makes_only_its_own_figures_unknown(tmp_path):
    events = "0x8,0xa,0x9,0xb,0xc,0xd,0x54,0x55"
    groups = {"ai_core_metrics": "PipeUtilization", "aiv_metrics": "PipeUtilization"}
    prof = Prof(tmp_path, **groups, ai_core_profiling_events=events, aiv_profiling_events=events)
    prof.operator(100, "op", 1)
    prof.run(1, 1000, 2000)
    prof.count(1, 2000, 1000, [100, 2**63, 300, 400, 500, 600, 700, 7])
    ((counters,),), notes = read(prof.write(), "SELECT counters FROM rec_counters", "SELECT code, count FROM src_notes")
    assert None in counters and 0.3 in counters and max(filter(None, counters)) <= 1000
    assert notes == [("values_out_of_range", 1)]


@pytest.mark.parametrize("dictionary", ["hash_dic", "type_info_dic"])
def test_a_lost_dictionary_is_named(prof, dictionary):
    path = prof.write()
    (path / f"host/data/unaging.additional.{dictionary}.slice_0").unlink()
    _, ((code, message),) = read(path, "FROM src_raw_nodes", "SELECT code, message FROM src_notes")
    assert (code, f"host/data/unaging.additional.{dictionary} " in message) == ("dictionary_missing", True)
