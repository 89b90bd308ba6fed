"""One row per row of call_roles, with the calls of each kind around it. A call counts as lying around itself.

version: 2
grain: call_uid
scope: private
"""

import numpy as np
import numpy.typing as npt
import pyarrow as pa

from ascendql.engine.columns import from_numpy, to_numpy

READS = {
    "calls": """
        SELECT
            c.call_uid,
            coalesce(c.parent_uid, c.call_uid) AS parent_uid,
            (r.call_uid IS NOT NULL)::TINYINT AS has_role,
            coalesce(r.role IN ('operator', 'function'), FALSE)::TINYINT AS is_operator,
            coalesce(r.role = 'backward', FALSE)::TINYINT AS is_backward,
            (r.stack_id IS NOT NULL)::TINYINT AS has_stack,
            (r.family IS NOT NULL)::TINYINT AS has_family,
            coalesce(c.level = 'python' AND starts_with(c.name, 'nn.Module: '), FALSE)::TINYINT AS is_module
        FROM api_calls AS c
        INNER JOIN (SELECT DISTINCT thread_id FROM call_roles) AS t ON c.thread_id IS NOT DISTINCT FROM t.thread_id
        LEFT JOIN call_roles AS r ON c.call_uid = r.call_uid
        ORDER BY c.call_uid
    """
}
COLUMNS = {
    "call_uid": ("BIGINT", "its row in api_calls"),
    "operator_uid": ("BIGINT", "the innermost operator"),
    "outer_uid": ("BIGINT", "the outermost operator or autograd node"),
    "backward_uid": ("BIGINT", "the innermost autograd node"),
    "stack_uid": ("BIGINT", "the innermost call that has a Python stack"),
    "module_uid": ("BIGINT", "the innermost nn.Module"),
    "family_uid": ("BIGINT", "the outermost attention, convolution or matmul operator"),
}

Rows = npt.NDArray[np.intp]
Flags = npt.NDArray[np.bool_]


def run(calls: pa.Table) -> pa.Table:
    uids = to_numpy(calls["call_uid"])
    parents = np.searchsorted(uids, to_numpy(calls["parent_uid"]))
    flags = {name: to_numpy(calls[name]) > 0 for name in calls.column_names[2:]}
    scopes = {
        "operator_uid": (_innermost, flags["is_operator"]),
        "outer_uid": (_outermost, flags["is_operator"] | flags["is_backward"]),
        "backward_uid": (_innermost, flags["is_backward"]),
        "stack_uid": (_innermost, flags["has_stack"]),
        "module_uid": (_innermost, flags["is_module"]),
        "family_uid": (_outermost, flags["has_family"]),
    }
    columns = {"call_uid": from_numpy(uids[flags["has_role"]])}
    for name, (find, is_scope) in scopes.items():
        found = find(parents, is_scope)[flags["has_role"]]
        columns[name] = from_numpy(uids[found], is_scope[found])
    return pa.table(columns)


def _innermost(parents: Rows, is_scope: Flags) -> Rows:
    """Each call's nearest scope, or its root if it has none. A root is its own parent."""
    return _follow(np.where(is_scope, np.arange(len(parents)), parents))


def _outermost(parents: Rows, is_scope: Flags) -> Rows:
    nearest = _innermost(parents, is_scope)
    above = nearest[parents[nearest]]
    return _follow(np.where(is_scope[above], above, nearest))


def _follow(links: Rows) -> Rows:
    """Where each chain of links ends. Every round doubles the distance covered."""
    while not np.array_equal(further := links[links], links):
        links = further
    return links
