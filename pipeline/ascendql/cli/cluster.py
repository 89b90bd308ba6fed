"""`ascendql cluster`."""

from typing import Annotated, Any

from ascendql.cli.arguments import Format, FormatOption, Out, limit_option
from ascendql.cli.printing import print_json, print_note, print_paragraph, print_rows, print_table
from ascendql.units import UNKNOWN, as_count, as_mean_count, as_percent, as_time, millis, scaled

Row = dict[str, Any]

_RANK_TIMES = {
    "step": "e2e_ns",
    "computing": "computing_ns",
    "wait": "wait_ns",
    "bubble": "bubble_ns",
    "transmit": "transmit_ns",
    "free": "free_ns",
}
_RANK_COLUMNS = (
    *("job_id", "capture_id", "rank", "device_id", "stage", "steps", "uncovered_ns", *_RANK_TIMES.values()),
    *("bubble_share", "mfu", "reason"),
)


def cluster(
    out: Out,
    limit: Annotated[int, limit_option("Ranks and roles in a table.")] = 16,
    form: FormatOption = Format.table,
) -> None:
    """Show each job's parallel layout, verdict and bubble, its ranks, and its communication by role.

    Times are means for one step. The bubble is the part of the waiting that is in the pipeline's own calls.
    CSV has the ranks only.

    \b
    Example:
      ascendql cluster out
    """
    from ascendql.answers.cluster import cluster_jobs

    jobs = cluster_jobs(out)
    if form is Format.json:
        print_json(jobs)
    elif form is Format.csv:
        ranks = (rank | {"job_id": job["job_id"]} for job in jobs for rank in job["ranks"])
        print_rows(_RANK_COLUMNS, ([rank[column] for column in _RANK_COLUMNS] for rank in ranks), form)
    else:
        for job in jobs:
            for text in filter(None, (_layout(job), job["message"], _bubble(job))):
                print_paragraph(text)
            print()
            _print_ranks(job["ranks"], limit)
            _print_roles(job["roles"], limit)


def _layout(job: Row) -> str:
    names = ("tp", "pp", "dp", "ep", *["cp"] * ((job["cp"] or 1) > 1))
    layout = " x ".join(f"{name.upper()} {job[name] or '?'}" for name in names)
    if not any(job[name] for name in names):
        layout = "the layout is unknown without the framework's profiler_metadata.json"
    batches = f", {job['microbatches']} micro-batches" if (job["microbatches"] or 0) > 1 else ""
    return f"{job['job_id']}: {job['ranks_loaded']} of {job['ranks_expected'] or '?'} ranks; {layout}{batches}."


def _bubble(job: Row) -> str | None:
    worst = max(job["ranks"], key=lambda rank: rank["bubble_ns"] or 0, default=None)
    if not worst or not worst["bubble_ns"] or (job["pp"] or 1) < 2:
        return None
    size = f"{as_time(worst['bubble_ns'])}, {as_percent(worst['bubble_share'])} of a step"
    text = f"The bubble is largest on {_name(worst)}: {size}."
    even = job["even_bubble_share"]
    return text + (f" Equal stages would idle for {as_percent(even)}." if even else "")


def _name(rank: Row) -> str:
    return f"device {rank['device_id']}" if rank["rank"] is None else f"rank {rank['rank']}"


def _print_ranks(ranks: list[Row], limit: int) -> None:
    # Those that the others wait for come first: they have a reason, or wait least.
    telling = sorted(range(len(ranks)), key=lambda at: (not ranks[at]["reason"], ranks[at]["wait_ns"] or 0))[:limit]
    rows = [
        [
            _name(rank),
            rank["stage"] if rank["stage"] is not None else "",
            *(scaled(rank[column], 1e6, ",.2f") for column in _RANK_TIMES.values()),
            as_percent(rank["mfu"]),
            rank["reason"] or "",
        ]
        for rank in (ranks[at] for at in sorted(telling))
    ]
    if rows:
        print_table(["ms a step", "stage", *_RANK_TIMES, "MFU", "cause"], rows)
        print()
    if len(ranks) > limit:
        print_note(f"Not shown: {as_count(len(ranks) - limit, 'rank')} that wait more; --limit shows more.")


def _print_roles(roles: list[Row], limit: int) -> None:
    longest = sorted(range(len(roles)), key=lambda at: -roles[at]["duration_ns"])[:limit]
    rows = [
        [
            row["role"] or UNKNOWN,
            row["stage"] if row["stage"] is not None else "",
            row["ranks"] or UNKNOWN,
            as_mean_count(row["calls"]),
            scaled(row["size_bytes"], 1e6),
            millis(row["duration_ns"]),
            millis(row["wait_ns"]),
            scaled(row["overlap_share"], spec=".0%"),
            row["kinds"] or "",
        ]
        for row in (roles[at] for at in sorted(longest))
    ]
    if rows:
        print_table(["role", "stage", "ranks", "calls", "MB", "ms", "wait", "overlap", "of"], rows)
        print()
    if len(roles) > limit:
        print_note(f"Not shown: {as_count(len(roles) - limit, 'shorter row')}; --limit shows more.")
