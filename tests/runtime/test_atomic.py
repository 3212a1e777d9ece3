from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from treesim.runtime.atomic import atomic_file, atomic_folder


def write_file(path, text, interrupted=False):
    with atomic_file(path) as draft:
        draft.write_text(text)
        draft.chmod(0o600)
        if interrupted:
            raise KeyboardInterrupt


def write_folder(path, text, interrupted=False):
    with atomic_folder(path) as draft:
        for name in (text, "common"):
            (draft / name).write_text(text)
            (draft / name).chmod(0o600)
        if interrupted:
            raise KeyboardInterrupt


def contents(folder):
    files = (file for file in folder.rglob("*") if file.is_file())
    return {file.relative_to(folder).as_posix(): file.read_text() for file in files}


def test_new_content_replaces_all_of_the_old(tmp_path):
    for text in ("old", "new"):
        write_file(tmp_path / "deep" / "file", text)
        write_folder(tmp_path / "deeper" / "folder", text)
    assert contents(tmp_path) == dict.fromkeys(
        ["deep/file", "deeper/folder/new", "deeper/folder/common"], "new"
    )


@pytest.mark.parametrize("write", [write_file, write_folder])
def test_an_interruption_leaves_the_previous_state(tmp_path, write):
    write(tmp_path / "entry", "old")
    before = contents(tmp_path)
    with pytest.raises(KeyboardInterrupt):
        write(tmp_path / "entry", "new", interrupted=True)
    assert contents(tmp_path) == before


def test_an_interruption_between_the_renames_restores_the_old_folder(tmp_path, monkeypatch):
    write_folder(tmp_path / "entry", "old")
    rename = Path.rename

    def interrupt_after_stepping_aside(source, target):
        rename(source, target)
        if source.name == "entry":
            raise KeyboardInterrupt

    monkeypatch.setattr(Path, "rename", interrupt_after_stepping_aside)
    with pytest.raises(KeyboardInterrupt):
        write_folder(tmp_path / "entry", "new")
    assert contents(tmp_path) == {"entry/old": "old", "entry/common": "old"}


def test_permissions_are_those_of_any_new_file(tmp_path):
    write_file(tmp_path / "file", "text")
    write_folder(tmp_path / "folder", "text")
    (tmp_path / "plain").mkdir()
    (tmp_path / "plain" / "file").touch()
    for written, plain in [
        ("file", "plain/file"),
        ("folder/text", "plain/file"),
        ("folder", "plain"),
    ]:
        assert (tmp_path / written).stat().st_mode & 0o777 == (
            tmp_path / plain
        ).stat().st_mode & 0o777


@pytest.mark.parametrize(("write", "file_count"), [(write_file, 1), (write_folder, 2)])
def test_rival_writers_leave_one_whole_result(tmp_path, write, file_count):
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda number: write(tmp_path / "entry", str(number)), range(100)))
    assert [path.name for path in tmp_path.iterdir()] == ["entry"]
    assert len(contents(tmp_path)) == file_count
    assert len(set(contents(tmp_path).values())) == 1
