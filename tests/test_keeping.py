"""The graph is kept in a file, and built again whenever that file cannot be trusted."""

import shutil
from itertools import count

from ascendql.keeping import folder_digest, kept, read_toml


def test_it_is_built_again_only_for_another_key_or_a_damaged_file(tmp_path):
    file, build = tmp_path / "new" / "graph.cache", count().__next__
    assert [kept(file, key, build) for key in "aabba"] == [0, 0, 1, 1, 2]
    file.write_bytes(file.read_bytes()[:-1])
    assert [kept(file, "a", build) for _ in range(2)] == [3, 3]


def test_a_file_that_cannot_be_written_is_no_error(tmp_path):
    (tmp_path / "taken").touch()
    assert kept(tmp_path / "taken" / "graph.cache", "a", lambda: 7) == 7


def test_a_toml_file_is_parsed_again_only_when_it_has_changed(tmp_path, monkeypatch):
    monkeypatch.setattr("ascendql.keeping.user_cache_path", lambda name: tmp_path / name)
    file = tmp_path / "words.toml"
    for value in (1, 2):
        file.write_text(f"a = {value}")
        assert read_toml(file) == {"a": value}
    monkeypatch.setattr("ascendql.compat.tomllib", None)
    assert read_toml(file) == {"a": 2}


def test_a_digest_follows_names_and_contents_but_not_the_place(tmp_path):
    folder = tmp_path / "a"
    (folder / "core").mkdir(parents=True)
    (folder / "core" / "x.sql").write_text("SELECT 1")
    first = folder_digest(folder)
    assert folder_digest(shutil.copytree(folder, tmp_path / "elsewhere")) == first
    (folder / "core" / "x.sql").write_text("SELECT 2")
    edited = folder_digest(folder)
    (folder / "core").rename(folder / "job")
    assert len({first, edited, folder_digest(folder)}) == 3
