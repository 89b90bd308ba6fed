"""Refuses to cut the exports to iterations that a capture does not have."""

from ascendql.emit.target import Target
from ascendql.engine.run import Sink
from ascendql.engine.session import Connection, records
from ascendql.errors import AscendqlError


def cut_sinks(target: Target) -> list[Sink]:
    options, first = target.options, target.options.iteration_id
    if first is None:
        return []
    last = first + options.iteration_count - 1
    wanted = f"iteration {first}" if last == first else f"iterations {first} to {last}"

    def check(cursor: Connection) -> None:
        choices = records(cursor, "FROM export_choices ORDER BY model_id")
        if any(choice["has_the_range"] for choice in choices):
            return
        listed = ["--model-id {model_id}: iterations {first_index_id} to {last_index_id}".format(**c) for c in choices]
        advice = (
            ["It has:", *listed] if listed else ["It marks no iterations; leave out --model-id and --iteration-id."]
        )
        raise AscendqlError("\n".join([f"{target.capture_id} has no {wanted} of model {options.model_id}.", *advice]))

    return [Sink("cut/check", ("export_choices",), check)]
