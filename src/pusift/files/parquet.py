"""The Parquet format."""

from collections.abc import Iterator

import pyarrow as pa
import pyarrow.parquet as pq

from pusift.files.formats import TableInput
from pusift.files.streams import MIB, make_corrupt_file_error, open_seekable

PARQUET_SIGNATURE = b"PAR1\x15"


def is_parquet(file: TableInput, has_extension: bool) -> bool:
    return has_extension or file.head.startswith(PARQUET_SIGNATURE)


def read_parquet(file: TableInput) -> Iterator[pa.Table]:
    """Yield batches of about 16 MiB, and of at most 65,536 rows."""
    try:
        with open_seekable(file.stream) as stream:
            reader = pq.ParquetFile(stream, buffer_size=MIB, pre_buffer=False)
            metadata = reader.metadata
            size = sum(metadata.row_group(i).total_byte_size for i in range(reader.num_row_groups))
            batch_size = min(1 << 16, 1 + 16 * MIB * metadata.num_rows // max(size, 1))
            if not metadata.num_rows:
                yield reader.schema_arrow.empty_table()
            yield from map(pa.table, reader.iter_batches(batch_size, use_threads=False))
    except (pa.ArrowException, OSError) as error:
        raise make_corrupt_file_error(file.name, "Parquet", error) from None
