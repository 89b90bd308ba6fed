"""The device's log, counters, step marks and system samples."""

import pytest

from support.raw import EPOCH, U32, Prof, pack, read

COUNTERS = "SELECT name, counters[position] FROM rec_counters , rec_counter_names ORDER BY task_uid, position"


@pytest.fixture
def prof(tmp_path):
    return Prof(tmp_path)


def counting(tmp_path, group, events, chip=5):
    sample = {f"{core}_metrics": group for core in ("ai_core", "aiv")}
    return Prof(tmp_path, chip, **sample, ai_core_profiling_events=events, aiv_profiling_events=events)


@pytest.mark.parametrize(
    ("is_wide", "words", "expected"),
    [
        (False, [(0x8005, 9), (0xB005, 0x0009), (0x2009, 0xA005)], [(5, 9), (5, 0xA009), (5, 0xA009)]),
        (True, [(0x3005, 9), (0x8009, 0xB005)], [(0x3005, 9), (0x3005, 0x8009)]),
    ],
)
def test_stream_and_task_are_unpacked_from_their_two_words(prof, is_wide, words, expected):
    prof.host("compact.expand_stream_spec", 1, (24, "B", is_wide))
    for number, (s, t) in enumerate(words, 1):
        prof.run(t, 100 * number, 100 * number + 5, stream=s)
    assert read(prof.write(), "SELECT stream_id, task_id FROM src_acsq_task ORDER BY start_time") == expected


def test_begins_and_ends_pair_in_time_order_and_per_context(prof):
    prof.run(40000, 100, 400, context=0)
    prof.run(40000, 200, 300, context=1)
    prof.run(1, 900, 900)
    prof.stars("stars_soc.data", 64, 0, 2, 1, (8, "Q", 500))
    prof.stars("stars_soc.data", 64, 1, 2, 2, (8, "Q", 600))
    executions, quality = read(
        prof.write(),
        "SELECT task_id, context_id, duration, device_type FROM rec_tasks ORDER BY start_ns",
        "SELECT code, count FROM raw_device_quality",
    )
    assert executions == [(40000, 0, 300, "MIX_AIC"), (40000, 1, 100, "MIX_AIC"), (1, U32, 0, "AI_CORE")]
    assert quality == [("log_records_unpaired", 2)]


@pytest.mark.parametrize(
    ("group", "events", "expected"),
    [
        ("PipeUtilization", "0x8,0xa,0x9,0xb,0xc,0xd,0x54,0x55", {"mac_ratio": 0.2, "icache_miss_rate": 8 / 7}),
        ("ArithmeticUtilization", "0x49,0x4a,0x4b,0x4c,0x4d,0x4e,0x4f", {"cube_fops": 4096000, "vector_fops": 163200}),
        ("Memory", "0x15,0x16,0x31,0x32,0xf,0x10,0x12,0x13", {"l1_write_bw": 0.4 * 1024e9 / 2**33}),
        ("MemoryL0", "0x1b,0x1c,0x21,0x22,0x27,0x28,0x29,0x2a", {"l0c_write_bw": 0.7 * 2048e9 / 2**33}),
        ("MemoryUB", "0x10,0x13,0x37,0x38,0x3d,0x3e,0x43,0x44", {"ub_read_bw_vector": 0.7 * 256e9 / 2**33}),
        ("ResourceConflictRatio", "0x64,0x65,0x66", {"vec_resc_cflt_ratio": 0.3}),
        ("L2Cache", "0x500,0x502,0x504,0x506,0x508,0x50a", {"r0_read_cache_hit": 300}),
        ("MemoryAccess", "0x32,0x3d,0x3e,0x206,0x20c,0x50c,0x50d,0x50e", {"L0C_to_GM_datas": 12.5}),
        ("Custom:0x8,0x57", "0x8,0x57", {"r57": 200}),
    ],
)
def test_each_group_of_counters_has_its_formulas(tmp_path, group, events, expected):
    prof = counting(tmp_path, group, events)
    prof.operator(100, "MatMul", 1, blocks=3)
    prof.run(1, 1000, 2000)
    prof.count(1, 1990, 1000, range(100, 900, 100))
    found = dict(read(prof.write(), COUNTERS))
    # Three blocks take two turns on two cores.
    expected = expected | {"total_cycles": 1000, "total_time": 2 / 3}
    assert {name: found[f"aic_{name}"] for name in expected} == pytest.approx(expected)
    assert {value for name, value in found.items() if name.startswith("aiv_")} == {0}


def test_counters_go_to_their_own_execution_although_one_is_lost_and_one_overflowed(tmp_path):
    prof = counting(tmp_path, "ResourceConflictRatio", "0x64,0x65,0x66")
    prof.operator(100, "MatMul", 1)
    for start in (1000, 2000, 3000):
        prof.run(1, start, start + 500)
    prof.count(1, 2490, 7, [0] * 8, flags=1 << 10)
    prof.count(1, 3490, 9, [0] * 8)
    prof.count(1, 9_000_000, 5, [0] * 8)
    counters, quality = read(
        prof.write(),
        "SELECT task_uid, counters[2] FROM rec_counters",
        "SELECT code, count FROM raw_device_quality WHERE count > 0 ORDER BY 1",
    )
    assert (counters, quality) == ([(3, 9)], [("counters_overflowed", 1), ("counters_without_kernel", 1)])


def test_a_mixed_kernel_sums_the_blocks_of_its_other_core_at_the_clock_of_its_time(tmp_path):
    prof = counting(tmp_path, "ResourceConflictRatio", "0x64,0x65,0x66")
    prof.operator(100, "Attention", 1, "KERNEL_MIX_AIC", core=4, blocks=1, ratio=2)
    prof.host("additional.context_id_info", 101, (32, "II", 1, 0))
    prof.device("lpmFreqConv.data", pack(888, (0, "I4xQI4xQI", 2, 500, 500, 5000, 250)))
    prof.run(1, 1000, 2000, context=0)
    for core, cycles in ((1, 300), (0, 999), (1, 100)):
        prof.count(1, 1900, cycles, [40] * 8, mode=4, function=41, flags=6, core=core)
    prof.count(1, 1990, 1000, [0] * 8, mode=4, flags=6)
    found = dict(read(prof.write(), COUNTERS))
    names = "aic_total_time", "aiv_total_cycles", "aiv_total_time", "aiv_vec_bank_cflt_ratio"
    assert [found[name] for name in names] == pytest.approx([2, 400, 0.4, 0.2])


def test_an_unknown_group_is_named_and_not_guessed(tmp_path):
    prof = counting(tmp_path, "Novel", "0x8", chip=7)
    prof.operator(100, "Add", 1)
    prof.run(1, 1000, 2000)
    prof.count(1, 1990, 1234, [1] * 8, mode=5)
    counters, notes = read(prof.write(), COUNTERS, "SELECT code, message FROM src_notes")
    assert counters == [("total_time", 1.23), ("total_cycles", 1234)]
    assert [code for code, message in notes if "'Novel'" in message and "msprof" in message] == ["counters_not_decoded"]


@pytest.mark.parametrize(
    ("marks", "expected"),
    [
        ([(100, 0), (200, 4), (300, 4), (310, 1)], [(100, 200, 0), (200, 300, 0)]),
        ([(50, 1), (100, 0), (100, 0), (120, 2), (200, 1), (300, 0)], [(100, 200, 120)]),
        # Two runs that overlap: each mark goes to the older run that lacks it.
        ([(100, 0), (110, 0), (120, 2), (130, 2), (200, 1), (210, 1)], [(100, 200, 120), (110, 210, 130)]),
    ],
)
def test_marks_become_iterations(prof, marks, expected):
    for tick, tag in reversed(marks):
        prof.mark(tick, tag)
    query = "SELECT iteration_end - iteration_time, iteration_end, fp_start FROM src_training_trace ORDER BY row_id"
    assert read(prof.write(), query) == expected


def test_a_step_has_exactly_two_marks(prof):
    for index, tick, tag in ((1, 100, 60000), (1, 200, 60001), (2, 300, 60000)):
        prof.mark(tick, tag, model=U32, index=index)
    assert read(prof.write(), "SELECT index_id, step_start, step_end FROM src_step_time") == [(1, 100, 200)]


@pytest.mark.parametrize("version", ["1.0", "2.0"])
def test_system_samples_become_tables(tmp_path, version):
    prof = Prof(tmp_path, version=version)
    for us in (1000, 3000):
        for unit, is_write, transfers in ((0, 0, 62_500), (1, 0, 125_000), (0, 1, 31_250)):
            old, new = (
                (0, "QQII", us, transfers, is_write, unit),
                (8, "IIQQ", is_write, unit, transfers, EPOCH + us * 1000),
            )
            prof.device("hbm.data", pack(24, old) if version == "1.0" else pack(32, new))
    time = (0, "I", 2000) if version == "1.0" else (8, "Q", 2000)
    prof.device("npu_mem.app", pack(32, time, (4, "I", 0), (16, "2Q", 1, 10)))
    prof.device("npu_mem.data", pack(32, time, (4, "I", 1), (16, "2Q", 2, 20)))
    for module, size in ((3, 77), (7, 0)):
        prof.device("npu_module_mem.data", pack(24, (0, "I4xQQ", module, 500, size)))
    for tick, size in ((600, 64), (700, -64)):
        prof.host("additional.task_memory_info", tick, (24, "QqQQQ", 1, size, prof.hash("Conv"), max(size, 0), 128))
    bandwidth, device, samples, blocks = read(
        prof.write(),
        f"SELECT start_ns - {EPOCH}, duration_ns, read_gbps, write_gbps FROM hbm_bandwidth",
        f"SELECT time_ns - {EPOCH}, used_bytes FROM device_memory",
        f"SELECT component, time_ns - {EPOCH}, reserved_bytes FROM memory_samples ORDER BY ALL",
        f"SELECT operator, size_bytes, start_ns - {EPOCH}, end_ns - {EPOCH} FROM rec_allocations",
    )
    assert (bandwidth, device) == ([(1_000_000, 2_000_000, 3, 0.5)], [(2_000_000, 22)])
    assert samples == [("APP", 2_000_000, 11), ("GE", 600, 128), ("GE", 700, 128), ("HCCL", 500, 77)]
    assert blocks == [("Conv", 64, 600, 700)]
