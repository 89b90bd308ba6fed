"""Seeded damage to a copy of a capture: rows, cells and files are deleted, doubled, emptied or corrupted.

One plausible value is never put for another, and a lone file does not lose whole rows: nobody could detect that.
"""

import csv
import json
import random
import sqlite3
from contextlib import closing

HOUR_NS = 3600 * 10**9
SQL_VALUES = ["NULL", "-1", "0", "'junk'", "''", "9223372036854775807", "1e300", "x'ff00'"]
SQL_TIMES = ["@ / 1000000", f"@ + {HOUR_NS}", "@ * 4"]
TEXT_VALUES = ["", "abc", "N/A", "-1", "1e300", "NaN", "1783623347.350"]
RAW_VALUES = [0, 2**63, 2**64 - 1, 2**32 - 1]
RECORD_SIZES = {"_dic": 0, "api_event": 40, "compact": 64, "additional": 256, "stars_soc": 64, "ffts_profile": 128}
RECORD_SIZES |= {"ts_track": 40, "aicpu": 256}


def damage(seed, capture):
    """Make one change. Return the file and what was done to it."""
    rng = random.Random(seed)
    files = sorted(p for p in capture.rglob("*") if p.is_file() and p.stat().st_size and p.suffix != ".done")
    kinds = {".db": _damage_database, ".csv": _damage_table, ".json": _damage_trace, ".slice_0": _damage_slice}
    tables = [p for p in files if p.suffix in (".db", ".csv") or p.name == "trace_view.json" or _record_size(p)]
    if rng.random() < 0.25:
        path = rng.choice(rng.choice([files, tables]))
        return path, _damage_file(rng, path)
    path = rng.choices(tables, [path.stat().st_size ** 0.5 for path in tables])[0]
    return path, kinds[path.suffix](rng, path)


def _damage_file(rng, path):
    content = path.read_bytes()
    at = rng.randrange(len(content))
    changes = {"empty": b"", "cut": content[:at], "garbage": b"garbage " * 999, "double": content * 2}
    action = rng.choice([*changes, "remove", "folder"])
    path.unlink()
    if action in changes:
        path.write_bytes(changes[action])
    elif action == "folder":
        path.mkdir()
    return f"{action} ({at})"


def _some(rng, rows):
    """One row, a part of them, the last ones or all."""
    count = rng.choice([1, 1, len(rows) // 10, len(rows) // 2, len(rows)]) or 1
    return rows[-count:] if count > 1 and rng.random() < 0.2 else rng.sample(rows, count)


def _damage_database(rng, path):
    with closing(sqlite3.connect(path)) as connection:
        names = [name for (name,) in connection.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]
        rows = {name: [row for (row,) in connection.execute(f"SELECT rowid FROM {name}")] for name in names}
        table = rng.choices(names, [len(rows[name]) ** 0.5 + 1e-9 for name in names])[0]
        column = rng.choice([row[1] for row in connection.execute(f"PRAGMA table_info({table})") if not row[5]])
        chosen = _some(rng, rows[table] or [0])
        # A whole column that is scaled or moved is another plausible clock.
        is_time = column.lower().startswith(("start", "end")) and len(chosen) == 1
        value = rng.choice(SQL_TIMES if is_time and rng.random() < 0.7 else SQL_VALUES).replace("@", f'"{column}"')
        statement = rng.choice(
            [
                f"DELETE FROM {table}",
                f"INSERT OR IGNORE INTO {table} SELECT * FROM {table}",
                *[f'UPDATE {table} SET "{column}" = {value}'] * 2,
            ]
        )
        connection.executescript(f"{statement} WHERE rowid IN ({', '.join(map(str, chosen))})")
    return f"{statement} in {len(chosen)} rows, from {chosen[0]}"


def _record_size(path):
    return path.suffix == ".slice_0" and next((size for name, size in RECORD_SIZES.items() if name in path.name), 0)


def _damage_slice(rng, path):
    """The file that states the slice's size goes too, or it would give every loss away."""
    data, size = path.read_bytes(), _record_size(path)
    records = [
        {at: data[start + at : start + at + 8] for at in range(0, size, 8)} for start in range(0, len(data), size)
    ]
    values = [value.to_bytes(8, "little") for value in RAW_VALUES]
    done = _damage_rows(rng, records, range(0, min(size, 64), 8), values)
    path.write_bytes(b"".join(word for record in records for word in record.values()))
    path.with_name(f"{path.name}.done").unlink(missing_ok=True)
    return done


def _damage_rows(rng, rows, fields, values=TEXT_VALUES):
    chosen, action = _some(rng, range(len(rows))), rng.choice(["delete", "double", "set", "set"])
    field, value = rng.choice(fields), rng.choice(values)
    if action == "delete":
        rows[:] = [row for number, row in enumerate(rows) if number not in set(chosen)]
    elif action == "double":
        rows += [rows[number] for number in chosen]
    else:
        for number in chosen:
            rows[number][field] = value
    return f"{action} {len(chosen)} rows, from {chosen[0]} ({field} = {value!r})"


def _damage_table(rng, path):
    with path.open(newline="", encoding="utf-8") as file:
        reader = csv.DictReader(file)
        rows, titles = list(reader), reader.fieldnames
    done = _damage_rows(rng, rows, titles[:12])
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, titles)
        writer.writeheader()
        writer.writerows(rows)
    return done


def _damage_trace(rng, path):
    events = json.loads(path.read_bytes())
    process = rng.choice(sorted({event["pid"] for event in events}))
    own = [event for event in events if event["pid"] == process]
    done = _damage_rows(rng, own, ["ts", "ts", "dur", "dur", "name", "args", "tid"])
    path.write_text(json.dumps([event for event in events if event["pid"] != process] + own), encoding="utf-8")
    return f"process {process}: {done}"
