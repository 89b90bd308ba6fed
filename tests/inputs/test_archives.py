"""Captures in .zip and .tar.gz files."""

import io
import shutil
import tarfile
import zipfile
from pathlib import Path

import pytest

import ascendql
from ascendql.capture import archive
from ascendql.capture.find import find_captures, unpack_captures
from ascendql.errors import CaptureError
from support.records import read_records
from support.results import rows, writable_copy

TOTALS = "SELECT e2e_ns, computing_ns, uncovered_ns, free_ns FROM overall"


def pack(path, members):
    """A member whose content is a Path is a symbolic link, which only a tar file has."""
    if path.suffix == ".zip":
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as zipped:
            for name, content in members.items():
                zipped.writestr(name, content)
        return path
    with tarfile.open(path, "w:gz") as tar:
        for name, content in members.items():
            member = tarfile.TarInfo(name)
            if isinstance(content, Path):
                member.type, member.linkname = tarfile.SYMTYPE, str(content)
                tar.addfile(member)
            else:
                member.size = len(content)
                tar.addfile(member, io.BytesIO(content))
    return path


def opened(path, tmp_path):
    return unpack_captures(find_captures([path]), tmp_path / "scratch")


def test_an_archive_gives_the_result_of_its_capture_under_its_own_name(made, analysed, tmp_path):
    capture = writable_copy(made(form="text"), tmp_path / "input" / "rank0_ascend_pt")
    (capture / "profiler_metadata.json").write_text("")
    packed = shutil.make_archive(tmp_path / "sent" / "run", "gztar", capture.parent)
    (tmp_path / "sent" / "broken.ZIP").write_bytes(b"PK")
    result = ascendql.analyze(tmp_path / "sent", tmp_path / "out", emit="parquet", jobs=1)
    assert rows(result.out, TOTALS) == rows(analysed(made(form="text")), TOTALS)
    assert rows(result.out, "SELECT path FROM captures") == [(f"{packed}/rank0_ascend_pt",)]
    ((message,),) = rows(result.out, "SELECT message FROM quality WHERE code = 'file_unreadable'")
    assert message.startswith(f"{packed}/rank0_ascend_pt/profiler_metadata.json")
    assert [error.partition(":")[0] for error in result.errors] == [f"{tmp_path}/sent/broken.ZIP cannot be unpacked"]
    assert sorted(path.name for path in tmp_path.iterdir()) == ["input", "out", "sent"]
    assert ascendql.analyze(packed, result.out, emit="parquet").captures[0].reused


def test_a_zip_of_a_captures_contents_with_windows_separators_is_that_capture(made, tmp_path):
    files = {path.relative_to(made()): path.read_bytes() for path in made().rglob("*") if path.is_file()}
    packed = pack(tmp_path / "run.zip", {"\\".join(name.parts): content for name, content in files.items()})
    (capture,) = opened(packed, tmp_path)
    assert read_records(capture.path, rec_kernels="*") == read_records(made(), rec_kernels="*")


def test_an_archive_beside_a_capture_is_not_opened(capture):
    pack(capture.parent / "same.zip", {"trace_view.json": b"[]"})
    assert [found.path for found in find_captures([capture.parent])] == [capture]


@pytest.mark.parametrize("name", ["a.zip", "a.tar.gz"])
@pytest.mark.parametrize("member", ["../../../../escaped", "a/../../../../../escaped", "..\\escaped", "C:/escaped"])
def test_a_member_that_points_outside_is_refused(tmp_path, name, member):
    (capture,) = opened(pack(tmp_path / name, {member: b"x"}), tmp_path)
    assert "points outside the archive" in capture.error
    assert list(tmp_path.rglob("*escaped")) == []


def test_links_and_absolute_names_stay_in_the_scratch_folder(tmp_path):
    (tmp_path / "outside").mkdir()
    members = {"link": tmp_path / "outside", "link/a": b"x", f"{tmp_path}/outside/b": b"x"}
    archive.unpack(pack(tmp_path / "a.tar.gz", members), tmp_path / "scratch")
    assert list((tmp_path / "outside").iterdir()) == []
    assert sorted(path.name for path in (tmp_path / "scratch").rglob("[ab]")) == ["a", "b"]


@pytest.mark.parametrize("name", ["a.zip", "a.tar.gz"])
@pytest.mark.parametrize(("limit", "value"), [("MAX_MEMBERS", 3), ("MAX_UNPACKED_BYTES", 300)])
def test_an_archive_is_unpacked_up_to_its_limits_and_no_further(tmp_path, monkeypatch, name, limit, value):
    packed = pack(tmp_path / name, {f"{number}": bytes(100) for number in range(3)})
    monkeypatch.setattr(archive, limit, value)
    archive.unpack(packed, tmp_path / "within")
    monkeypatch.setattr(archive, limit, value - 1)
    with pytest.raises(CaptureError, match=f"{name} unpacks to more than the limit"):
        archive.unpack(packed, tmp_path / "beyond")
    assert len(list((tmp_path / "beyond").iterdir())) == 2


@pytest.mark.parametrize("name", ["a.zip", "a.tar.gz"])
@pytest.mark.parametrize("lost", [6, 500])
def test_an_archive_that_was_cut_off_is_named(tmp_path, name, lost):
    packed = pack(tmp_path / name, {"trace_view.json": str(list(range(9999))).encode()})
    packed.write_bytes(packed.read_bytes()[:-lost])
    assert opened(packed, tmp_path)[0].error.startswith(f"{packed} cannot be unpacked")
