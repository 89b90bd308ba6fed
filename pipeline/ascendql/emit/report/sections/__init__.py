"""The sections of the report, in order."""

from ascendql.emit.report.sections import (
    benchmark,
    cluster,
    communication,
    coverage,
    devices,
    findings,
    idle,
    memory,
    operators,
    overview,
    steps,
)

SECTIONS = tuple(
    module.SECTION
    for module in (
        overview,
        findings,
        benchmark,
        cluster,
        devices,
        steps,
        operators,
        idle,
        communication,
        memory,
        coverage,
    )
)
