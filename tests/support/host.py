"""Rows of the record tables for tests of the host side."""


def call(uid, name, start, end, level="op", thread_id=1, **more):
    row = {"call_uid": uid, "name": name, "level": level, "thread_id": thread_id}
    return row | {"start_ns": start, "duration": end - start} | more


def launch(connection_id, start, end, thread_id=1):
    return call(1000 + connection_id, "launch", start, end, "node", thread_id, connection_id=connection_id)


def kernel(uid, start, end, **more):
    """Its connection id is its uid."""
    return {"task_uid": uid, "connection_id": uid, "name": f"k{uid}", "start_ns": start, "duration": end - start} | more


def links(**calls):
    """links(k1=7) ties kernel 1 to call 7."""
    return [{"task_uid": int(name[1:]), "call_uid": uid} for name, uid in calls.items()]


def with_stack_ids(calls):
    """The record tables for calls that are given with the text of their stack."""
    ids = {row["call_stack"]: number for number, row in enumerate(calls) if row.get("call_stack")}
    stacks = [{"stack_id": number, "call_stack": text} for text, number in ids.items()]
    return {"rec_calls": [{"stack_id": ids.get(row.get("call_stack"))} | row for row in calls], "rec_stacks": stacks}
