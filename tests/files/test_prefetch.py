import os

from pusift.files.prefetch import prefetch_files


def test_prefetch_files_yields_unreadable_paths(tmp_path):
    os.mkfifo(tmp_path / "0")
    (tmp_path / "1").mkdir()
    (tmp_path / "2").write_text("text")
    paths = [str(tmp_path / str(number)) for number in range(150)]
    assert list(prefetch_files(paths)) == paths
