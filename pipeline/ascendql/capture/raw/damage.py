"""What was wrong with one stream, and how that is told."""

from dataclasses import dataclass

from ascendql.capture.model import Notes
from ascendql.capture.raw.streams import Stream

_CALLS = ("host/api_event.data", "FRAMEWORK/torch.op_range")


@dataclass
class Damage:
    aged: int = 0
    missing: int = 0
    cut_bytes: int = 0
    bad_magic: int = 0
    lost: int = 0
    record_size: int | None = None


def note_damage(notes: Notes, stream: Stream, damage: Damage) -> None:
    cut_records = -(-damage.cut_bytes // damage.record_size) if damage.record_size else int(damage.cut_bytes > 0)
    for code, count, message in (
        (
            "slices_aged",
            damage.aged,
            "lacks its first slices, which the collector deletes when it reaches its storage limit. "
            "The earliest records are missing.",
        ),
        ("slices_missing", damage.missing, "lacks some of its slices. Copy the whole capture again."),
        ("slice_cut", cut_records, f"is cut short: {damage.cut_bytes:,} bytes are gone or make no whole record."),
        ("records_bad_magic", damage.bad_magic, "has records with a wrong magic number; they were left out."),
        ("records_lost", damage.lost, "has gaps in its sequence numbers: at least this many records were lost."),
    ):
        note(notes, stream, code, message, count)


def note(notes: Notes, stream: Stream, code: str, message: str, count: int) -> None:
    # Here a record is a row. What a damaged device log has lost is sized later, by the launches that find no task.
    is_calls = stream.name in _CALLS and code not in ("slices_aged", "slices_missing")
    notes.add(code, f"{stream.label} {message}", count, stream.device_id, concerns="api_calls" if is_calls else None)
