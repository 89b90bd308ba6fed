"""Which tables a run makes, and what each of them reads."""

from collections.abc import Collection, Iterable, Mapping, Sequence

from ascendql.engine.graph import Graph
from ascendql.engine.stage import can_have_rows


def plan_reads(
    graph: Graph, loaded: Collection[str], sinks: Mapping[str, Sequence[str]], skipped: Collection[str] = ()
) -> dict[str, tuple[str, ...]]:
    """For each sink and each table that a sink depends on, the tables that it reads; in running order.

    A query reads nothing if it is `skipped`, or can have no rows because its sources are not `loaded`. Such a stage
    neither runs nor holds up the stages after it.
    """
    possible, inputs = set(loaded), dict.fromkeys(loaded, tuple[str, ...]())
    for stage in graph:
        if stage.name not in loaded:
            own_rows = stage.name not in skipped and can_have_rows(stage.rows_need, possible)
            parts = tuple(part for part in stage.parts if part in possible)
            inputs[stage.name] = (*stage.reads, *parts) if own_rows else parts
            if own_rows or parts:
                possible.add(stage.name)
    inputs |= {name: tuple(tables) for name, tables in sinks.items()}
    reads = depth_first(inputs, sinks)
    # Also load the sources that only skipped stages read, so that a damaged file is still reported.
    behind = graph.needed((table for tables in sinks.values() for table in tables), given=loaded)
    return reads | {stage.name: () for stage in behind if stage.name in loaded}


def longest_chain_first(ordered: Mapping[str, tuple[str, ...]]) -> dict[str, tuple[str, ...]]:
    """Sort pieces that are in running order by how many must follow each in turn. So no core idles at the end."""
    following = dict.fromkeys(ordered, 0)
    for name in reversed(following):
        for other in ordered[name]:
            following[other] = max(following[other], following[name] + 1)
    return dict(sorted(ordered.items(), key=lambda piece: -following[piece[0]]))


def depth_first(inputs: Mapping[str, tuple[str, ...]], targets: Iterable[str]) -> dict[str, tuple[str, ...]]:
    """The part of `inputs` that the targets need. Each target follows what it needs, in the targets' order."""
    ordered: dict[str, tuple[str, ...]] = {}

    def visit(name: str) -> None:
        if name not in ordered:
            for other in inputs[name]:
                visit(other)
            ordered[name] = inputs[name]

    for name in targets:
        visit(name)
    return ordered
