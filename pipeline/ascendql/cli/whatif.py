"""`ascendql whatif`."""

from dataclasses import asdict, astuple
from typing import TYPE_CHECKING, Annotated

import typer

from ascendql.cli.arguments import Format, FormatOption, Out
from ascendql.cli.printing import print_json, print_paragraph, print_rows, print_text
from ascendql.units import as_percent, as_time, share_of

if TYPE_CHECKING:
    from ascendql.answers.prediction import Prediction


def whatif(
    out: Out,
    scale: Annotated[float, typer.Option(metavar="X", help="The work takes X times as long; 0 removes it.")],
    kernels: Annotated[str | None, typer.Option(metavar="WHERE", help="A SQL condition on the table kernels.")] = None,
    comm: Annotated[
        str | None, typer.Option(metavar="WHERE", help="A SQL condition on comm_ops; it scales their transfers.")
    ] = None,
    host: Annotated[bool, typer.Option("--host", help="All work of the hosts.")] = False,
    resize: Annotated[
        bool, typer.Option("--resize", help="The messages of --comm are X times as large; their latency stays.")
    ] = False,
    step: Annotated[list[int] | None, typer.Option(help="Replay only this step. Repeatable.")] = None,
    twins: Annotated[bool, typer.Option(help="A rank without kernels follows one of the same stage.")] = True,
    form: FormatOption = Format.table,
) -> None:
    """Predict the job's time if some of its work were faster or slower. --kernels, --comm and --host combine.

    \b
    Example:
      ascendql whatif out --kernels "op_type LIKE 'MatMul%' AND rank = 3" --scale 0.5
    """
    from ascendql.answers.prediction import whatif as predict

    jobs = predict(
        out, scale=scale, kernels=kernels, comm=comm, host=host, resize=resize, steps=step or (), twins=twins
    )
    if form is Format.json:
        print_json([asdict(job) for job in jobs])
    elif form is Format.csv:
        rows = ([" ".join(cell) if isinstance(cell, list) else cell for cell in astuple(job)] for job in jobs)
        print_rows(list(asdict(jobs[0])), rows, form)
    else:
        for job in jobs:
            print_text("\n" * (job is not jobs[0]) + _in_words(job))
            for note in job.assumptions:
                print_paragraph(note, "- ")


def _in_words(job: "Prediction") -> str:
    def per_step(ns: int) -> str:
        return as_time(ns / job.steps)

    sign, word = (-1, "Loss") if job.gain_ns < 0 else (1, "Gain")
    gain = sign * job.gain_ns
    lines = [
        f"Job {job.job_id}, {job.steps} step{'s' * (job.steps != 1)}",
        f"  Recorded   {per_step(job.recorded_ns)} a step",
        f"  Predicted  {per_step(job.recorded_ns - job.gain_ns)} a step",
        f"  {word}       {per_step(gain)} a step ({as_percent(share_of(gain, job.recorded_ns))})"
        + (f", {as_time(gain)} in all" if job.steps > 1 else ""),
    ]
    if job.gain_low_ns != job.gain_high_ns:
        low, high = sorted((sign * job.gain_low_ns, sign * job.gain_high_ns))
        lines.append(f"  Range      {per_step(low)} to {per_step(high)} a step")
    return "\n".join(lines)
