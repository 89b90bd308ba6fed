"""The table reference, made from the stages' headers and column comments."""

from dataclasses import replace

from ascendql.engine.graph import Graph
from ascendql.engine.stage import Stage
from ascendql.library import PER_CAPTURE, STAMPS

_INTRODUCTION = """\
# Tables

<!-- Written by `make docs` from the comments in sql/. -->

- Instants are `BIGINT` nanoseconds since the epoch, and lengths are `BIGINT` nanoseconds. Unknown is NULL.
- A `*_uid` is unique in its capture and the same in every run: join on it together with `capture_id`.
- A row with `is_warmup` started before collection began, and is left out of every total.
"""


def table_reference(graph: Graph) -> str:
    stamps = " and ".join(f"`{name}` ({stamp.comment})" for name, stamp in STAMPS.items())
    lines = [_INTRODUCTION]
    public = [replace(stage, name=graph.stored_name(stage.name)) for stage in graph.public()]
    for is_per_capture, title, opening in (
        (True, "Per capture", f"Each starts with {stamps}."),
        (False, "Across captures", "Each has one file for the whole result."),
    ):
        stages = sorted((s for s in public if _has_file_per_capture(s) == is_per_capture), key=lambda s: s.name)
        lines += [f"## {title}\n", f"{opening}\n", ", ".join(f"[{s.name}](#{s.name})" for s in stages) + "\n"]
        lines += map(_table, stages)
    return "\n".join(lines)


def _has_file_per_capture(stage: Stage) -> bool:
    return stage.phase == PER_CAPTURE or stage.is_late or stage.header.per_capture_files


def _table(stage: Stage) -> str:
    key = f" Key: {', '.join(f'`{name}`' for name in stage.header.grain)}." if stage.header.grain else ""
    cells = ((name, kind, stage.comments.get(name, "").replace("|", "\\|")) for name, kind in stage.columns.items())
    rows = [f"| `{name}` | {kind} | {comment} |" for name, kind, comment in cells if name not in stage.stamps]
    heading = [
        f"### {stage.name}\n",
        f"{stage.header.description}{key}\n",
        "| Column | Type | Meaning |",
        "|---|---|---|",
    ]
    return "\n".join([*heading, *rows, ""])
