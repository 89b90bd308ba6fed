"""How findings share out a device's time."""

from hypothesis import given, settings
from hypothesis import strategies as st

SCOPE = {"e2e_ns": 1000, "computing_ns": 300, "uncovered_ns": 0, "lang": "en"}


def costs(run_stage, *checks, pools=(), scope=SCOPE, columns="check_id, cost_ns"):
    pools = [{"pool": name, "size_ns": size, "reserved_ns": reserved} for name, size, reserved in pools]
    return run_stage("findings", columns=columns, checks=checks, time_pools=pools, check_scope=[scope])


def claims(**cost_by_item):
    return {"pool": "computing", "claims": [{"item": ord(item), "cost_ns": ns} for item, ns in cost_by_item.items()]}


def test_a_kernel_group_goes_to_the_check_that_claims_most_for_it(run_stage):
    checks = {"check_id": "a"} | claims(x=10, y=50), {"check_id": "b"} | claims(x=30, y=20, z=5)
    found = costs(run_stage, *checks, pools=[("computing", 300, 0)], columns="check_id, cost_ns, message")
    assert found == [
        (name, ns, f"{name} Other findings count part of this time.") for name, ns in (("a", 50), ("b", 35))
    ]


def test_kernels_on_parallel_streams_claim_no_more_than_the_computing_time(run_stage):
    checks = {"check_id": "a"} | claims(x=200), {"check_id": "b"} | claims(y=250)
    assert costs(run_stage, *checks, pools=[("computing", 300, 0)]) == [("a", 50), ("b", 250)]


def test_the_general_finding_takes_what_the_specific_leave_and_goes_if_that_is_nothing(run_stage):
    general = {"check_id": "host_bound", "pool": "host", "takes_rest": True}
    pools = [("host", 400, 0)]
    gc = {"check_id": "gc", "pool": "host"}
    assert costs(run_stage, general, gc | {"cost_ns": 100}, pools=pools) == [("gc", 100), ("host_bound", 300)]
    assert costs(run_stage, general, gc | {"cost_ns": 395}, pools=pools) == [("gc", 395)]


def test_severity_follows_the_share_and_an_unknown_cost_stays_unknown(run_stage):
    asked = {"a": 100, "b": 99, "c": 19, "d": None, "e": -5}
    checks = [{"check_id": name, "cost_ns": ns} for name, ns in asked.items()]
    assert costs(run_stage, *checks, {"check_id": "f", "severity": "High"}, columns="check_id, severity, share") == [
        ("a", "high", 0.1),
        ("b", "medium", 0.099),
        ("c", "low", 0.019),
        ("d", "low", None),
        ("e", "low", None),
        ("f", "high", None),
    ]


def test_clean_and_skipped_are_told_apart_and_are_no_findings(run_stage):
    checks = [
        {"check_id": "a"},
        {"check_id": "b", "is_clean": True},
        {"check_id": "c", "is_clean": True, "needs": "L1"},
    ]
    assert costs(run_stage, *checks) == [("a", None)]
    status = run_stage("check_status", columns="check_id, status, needs", checks=checks, check_scope=[SCOPE])
    assert status == [("a", "fired", None), ("b", "clean", None), ("c", "skipped", "L1")]


def test_calls_that_run_together_share_their_uncovered_time(run_stage):
    calls = [
        {"op_uid": 1, "exposed_ns": 100, "exposed_waiting_ns": 100, "exposed_moving_ns": 0},
        {"op_uid": 2, "exposed_ns": 100, "exposed_waiting_ns": 20, "exposed_moving_ns": 80},
    ]
    scope = [SCOPE | {"uncovered_ns": 100}]
    shares = run_stage("uncovered_shares", columns="pool, size_ns", exposed_calls=calls, check_scope=scope)
    assert shares == [("moving", 40), ("unsplit", 0), ("waiting", 60)]


def test_the_largest_part_claims_the_others_only_if_another_finding_could_outrank_it(run_stage):
    def sizes(computing_ns):
        call = {"op_uid": 1, "exposed_ns": 520, "exposed_waiting_ns": 300, "exposed_moving_ns": 220}
        scope = SCOPE | {"uncovered_ns": 520, "computing_ns": computing_ns}
        return dict(run_stage("uncovered_shares", columns="pool, size_ns", exposed_calls=[call], check_scope=[scope]))

    assert sizes(240) == {"waiting": 300, "moving": 220, "unsplit": 0}
    assert sizes(100) == {"waiting": 520, "moving": 0, "unsplit": 0}


device = st.tuples(st.integers(501, 1000), st.lists(st.integers(0, 100), min_size=3, max_size=3), st.integers(0, 2000))


@settings(max_examples=8)
@given(st.lists(device, min_size=40, max_size=40))
def test_dominant_communication_comes_first_and_costs_fit_whatever_checks_ask(run_stage, devices):
    scopes, calls, checks, idle = [], [], [], []
    for number, (uncovered, (waiting, moving, unsplit), greed) in enumerate(devices):
        on = {"device_id": number}
        scopes.append(on | SCOPE | {"uncovered_ns": uncovered, "computing_ns": 0})
        idle.append(on | {"pool": "host", "idle_ns": 1000 - uncovered})
        exposed = {"exposed_ns": waiting + moving + unsplit, "exposed_waiting_ns": waiting, "exposed_moving_ns": moving}
        calls.append(on | {"op_uid": number} | exposed)
        checks += [
            on | {"check_id": pool, "pool": pool, "takes_rest": True} for pool in ("waiting", "moving", "unsplit")
        ]
        checks += [on | {"check_id": "a", "pool": pool, "cost_ns": greed} for pool in ("moving", "host", None)]
    found = run_stage(
        "findings",
        columns="device_id, cost_ns, check_id",
        order="device_id, cost_ns DESC, check_id",
        check_scope=scopes,
        exposed_calls=calls,
        idle_shares=idle,
        checks=checks,
    )
    for number, (uncovered, _, _) in enumerate(devices):
        own = [(cost_ns, check) for device_id, cost_ns, check in found if device_id == number]
        assert sum(cost_ns for cost_ns, _ in own) <= 1000
        assert 2 * own[0][0] >= uncovered
        assert own[0][1] != "a"
