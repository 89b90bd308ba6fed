"""Opens the single database that msprof or a framework's profiler exports."""

import re
from typing import Any

from ascendql.capture.companions import companion_loaders, doing_without, find_scans, read_prof
from ascendql.capture.database import Database
from ascendql.capture.layout import Layout
from ascendql.capture.metadata import as_integer, as_rank, known, parse_json
from ascendql.capture.model import Reading, Workspace
from ascendql.capture.scan import scan_loaders
from ascendql.errors import CaptureError

_JOB_METADATA = ("ENV_VARIABLES", "distributed_args", "parallel_group_info")
PARSER_ENVIRONMENT = "parser environment"


def read_unified(layout: Layout, workspace: Workspace) -> Reading:
    (path,) = layout.main_files
    database = Database(path, path.name, workspace.scratch)
    if reports := find_scans(database, "analysis.db", workspace):
        if not database.find_table(("STRING_IDS",)):
            return Reading({}, [], scan_loaders(reports, workspace))
    elif not database.find_table(("STRING_IDS",)):
        cause = "has no table STRING_IDS" if path.stat().st_size else "is empty"
        raise CaptureError(f"{path} {cause}, so it is not a profiler's database. Copy it again, or export it again.")
    prof_facts, prof_devices = read_prof(layout, workspace.notes)
    facts = prof_facts | known(_facts(database))
    loaders = scan_loaders(find_scans(database, "unified", workspace), workspace)
    return Reading(
        facts,
        _devices(database, facts, prof_devices),
        loaders | companion_loaders(layout, workspace),
        _job_metadata(database, workspace),
    )


def _rows(database: Database, table: str, *columns: str) -> list[Any]:
    """The distinct values of some columns; none if this version of the schema lacks one."""
    if not all(column.lower() in database.tables.get(table.lower(), {}) for column in columns):
        return []
    return database.query(f"SELECT DISTINCT {', '.join(columns)} FROM {table}")


def _first(database: Database, table: str, column: str) -> Any:
    return next((row[0] for row in _rows(database, table, column)), None)


def _facts(database: Database) -> dict[str, object]:
    ranks = {as_rank(rank) for (rank,) in _rows(database, "RANK_DEVICE_MAP", "rankId")} - {None}
    in_name = re.fullmatch(r"ascend_[a-z]+_profiler_(\d+)\.db", database.path.name)
    host = _first(database, "HOST_INFO", "hostName")
    thread = as_integer(next(iter(_threads(database)), None))
    end = as_integer(_first(database, "SESSION_TIME_INFO", "endTimeNs"))
    return {
        "rank": ranks.pop() if len(ranks) == 1 else as_rank(in_name[1]) if in_name and not ranks else None,
        "host": None if host is None else str(host),
        "pid": thread >> 32 if thread else None,
        "begin_ns": as_integer(_first(database, "SESSION_TIME_INFO", "startTimeNs")),
        # An interrupted run has the greatest integer, or -1, for its end.
        "end_ns": end if end and 0 < end < 2**63 - 1 else None,
    }


def _threads(database: Database) -> list[object]:
    tables = [table for table in ("cann_api", "pytorch_api") if "globaltid" in database.tables.get(table, {})]
    return [thread for table in tables for (thread,) in database.query(f"SELECT globalTid FROM {table} LIMIT 1")]


def _devices(database: Database, facts: dict[str, object], listed: list[dict[str, object]]) -> list[dict[str, object]]:
    chips = dict(_rows(database, "NPU_INFO", "id", "name"))
    ranks = dict(_rows(database, "RANK_DEVICE_MAP", "deviceId", "rankId"))
    worked = [device for table in ("TASK", "COMMUNICATION_OP") for (device,) in _rows(database, table, "deviceId")]
    ids = {number for number in map(as_rank, worked or chips or ranks) if number is not None}
    described = {device["device_id"]: device for device in listed}
    return [
        described.get(number, {})
        | {"device_id": number, "tasks_source": "stored", "begin_ns": facts.get("begin_ns")}
        | known({"chip": str(chips[number]) if number in chips else None, "rank": as_rank(ranks.get(number))})
        for number in sorted(ids)
    ]


def _job_metadata(database: Database, workspace: Workspace) -> dict[str, Any]:
    """torch_npu first stores the environment of the process that makes the database, which may run on another machine.

    A second ENV_VARIABLES is the job's, copied from profiler_metadata.json. Only a text export records it there.
    """
    found: dict[str, Any] = {}
    has_table = {"name", "value"} <= database.tables.get("meta_data", {}).keys()
    for name, value in database.query("SELECT name, value FROM META_DATA") if has_table else []:
        if name in _JOB_METADATA:
            key = PARSER_ENVIRONMENT if name == "ENV_VARIABLES" and PARSER_ENVIRONMENT not in found else name
            with doing_without(workspace.notes):
                found[key] = parse_json(str(value), f"{name} in the table META_DATA of {database.path}")
    return found
