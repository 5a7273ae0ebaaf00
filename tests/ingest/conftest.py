import pytest
from sources import write_files

from pusift.ingest.read import read_documents
from pusift.ingest.settings import Source


@pytest.fixture
def read_source(tmp_path, monkeypatch):
    """A function that writes `contents` to the directory `data` and reads the source `path`."""
    monkeypatch.chdir(tmp_path)

    def write_and_read(contents, path="data", labeled=False, **settings):
        write_files("data", contents)
        return list(read_documents(Source(path=path, **settings), labeled=labeled))

    return write_and_read
