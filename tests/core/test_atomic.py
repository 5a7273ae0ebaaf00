import pytest

from pusift.core.atomic import replace_atomically


@pytest.mark.parametrize("is_locked", [False, True])
def test_failed_write_keeps_old_content_and_leaves_no_temporary_file(tmp_path, is_locked):
    path = tmp_path / "result.csv"
    path.write_text("old")
    with pytest.raises(ZeroDivisionError), replace_atomically(path, is_locked=is_locked) as partial:
        partial.write_text("new")
        raise ZeroDivisionError
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_directory_replaces_non_empty_directory(tmp_path):
    for name in "old", "new":
        with replace_atomically(tmp_path / "model") as partial:
            partial.mkdir()
            (partial / name).touch()
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["model", "new"]


def test_file_does_not_replace_directory(tmp_path):
    (tmp_path / "notes").mkdir()
    with pytest.raises(IsADirectoryError), replace_atomically(tmp_path / "notes") as partial:
        partial.touch()
    assert (tmp_path / "notes").is_dir()
