"""The schema of rows.parquet, which the reader of every kind of data set writes."""

import pyarrow as pa

ROW_SCHEMA = pa.schema(
    [
        ("id", pa.string()),
        # One of `ROLES`: the study key that named the row's file.
        ("role", pa.string()),
        # The distinct classes of a labelled row.
        ("labels", pa.list_(pa.string())),
        # The partition in the data's own split: "train", "test" or an unrecognized name.
        ("part", pa.string()),
        # Rows of a group stay on one side of a split.
        ("group", pa.string()),
        # Unix time in seconds. If set, the held-out rows are the latest ones.
        ("time", pa.float64()),
        # Equal exactly for duplicates.
        ("digest", pa.uint64()),
    ]
)
