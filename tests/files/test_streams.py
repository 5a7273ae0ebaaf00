import bz2
import gzip
import io
import lzma

import pyarrow as pa
import pytest

from pusift.errors import CorruptFileError, LimitExceededError
from pusift.files import streams
from pusift.files.streams import iter_text_blocks, open_binary

COMPRESSORS = [
    bytes,
    gzip.compress,
    bz2.compress,
    lzma.compress,
    lambda data: pa.compress(data, "zstd", asbytes=True),
]


@pytest.mark.parametrize("compress", COMPRESSORS)
def test_compression_is_detected_from_content(compress, tmp_path):
    (tmp_path / "file").write_bytes(compress(b"first ") + compress(b"second"))
    buffer = io.BytesIO(compress(b"first second"))
    for file in (tmp_path / "file", buffer):
        with open_binary(file) as stream:
            assert stream.read() == b"first second"
    assert not buffer.closed


@pytest.mark.parametrize("compress", COMPRESSORS[1:])
def test_truncated_file_raises_corrupt_file_error(compress):
    compressed = compress(str(list(range(5000))).encode())
    with (
        pytest.raises(CorruptFileError) as caught,
        open_binary(io.BytesIO(compressed[:-200]), "truncated") as stream,
    ):
        stream.read()
    assert caught.value.path == "truncated"


@pytest.mark.parametrize("compress", COMPRESSORS[1:])
def test_expansion_ratio_is_limited(compress, monkeypatch):
    monkeypatch.setattr(streams, "MAX_UNCHECKED_BYTES", streams.MIB)
    compressed = io.BytesIO(compress(bytes(streams.MIB)) * 30)
    with pytest.raises(LimitExceededError), open_binary(compressed) as stream:
        stream.read()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_text_blocks_end_at_line_breaks(encoding, newline, monkeypatch):
    monkeypatch.setattr(streams, "BLOCK_BYTES", 7)
    text = f"plain{newline}" * 5 + f"déjà vu, à côté{newline}" * 5
    blocks = list(iter_text_blocks(io.BytesIO(text.encode(encoding)), "text"))
    assert "".join(blocks) == text
    assert all(block.endswith(newline) for block in blocks)
