"""What a second thread gains."""

from pathlib import Path

from measuring import analyze_afresh, kept_capture, middle, report


def measure(tasks: int, repeat: int, captures: Path, scratch: Path) -> None:
    capture = kept_capture(captures, "sqlite", tasks, derived=True)
    turns = [[analyze_afresh(capture, scratch / "out", "--threads", count) for count in "12"] for _ in range(repeat)]
    one, two = map(middle, zip(*turns, strict=True))
    report(f"{tasks:,} tasks, one thread", one)
    report("two threads", f"{two}  {one.seconds / two.seconds:5.2f} times as fast")
