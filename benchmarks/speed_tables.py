"""Compare reading and encoding CSV files with pandas and scikit-learn."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from harness import Comparison, measure_function
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.preprocessing import OneHotEncoder

from pusift.files.tables import read_batches, read_table
from pusift.tables.encode import Encoder
from pusift.tables.settings import Encoding
from pusift.tables.type_inference import infer_column_types

ROW_COUNT = 200_000
NUMERIC_COLUMNS = [f"x{index}" for index in range(20)]
CATEGORICAL_COLUMNS = [f"c{index}" for index in range(10)]


def run_comparisons(data_directory: Path | None) -> Iterator[Comparison]:
    with TemporaryDirectory() as directory:
        text_path, mixed_path = Path(directory, "texts.csv"), Path(directory, "mixed.csv")
        _write_tables(text_path, mixed_path)
        # pandas' Arrow engine cannot read in batches.
        yield Comparison(
            f"Read {ROW_COUNT:,} documents from CSV in batches",
            "pandas",
            measure_function(lambda: sum(map(len, read_batches(text_path)))),
            measure_function(
                lambda: sum(map(len, pd.read_csv(text_path, dtype=str, chunksize=20_000)))
            ),
            goal=2,
        )
        yield Comparison(
            f"CSV of {ROW_COUNT:,} × 30 to an imputed, one-hot matrix",
            "pandas (Arrow engine), scikit-learn",
            measure_function(lambda: _encode_with_pusift(mixed_path)),
            measure_function(lambda: _encode_with_sklearn(mixed_path)),
            goal=2,
        )


def _write_tables(text_path: Path, mixed_path: Path) -> None:
    rng = np.random.default_rng(0)
    words = [f"word{index}" for index in range(1000)] + ["so,", '"quoted"', "end.\n"] * 10
    texts = np.array([" ".join(rng.choice(words, 80)) for _ in range(1000)], object)
    documents = [f"{text} {index}" for index, text in enumerate(rng.choice(texts, ROW_COUNT))]
    pd.DataFrame({"text": documents, "label": "a"}).to_csv(text_path, index_label="id")
    values = rng.normal(size=(len(NUMERIC_COLUMNS), ROW_COUNT)).round(4)
    values[rng.random(values.shape) < 0.02] = np.nan
    columns = dict(zip(NUMERIC_COLUMNS, values, strict=True))
    columns |= {name: rng.choice(words[:8], ROW_COUNT) for name in CATEGORICAL_COLUMNS}
    pd.DataFrame(columns).to_csv(mixed_path, index=False)


def _encode_with_pusift(path: Path) -> np.ndarray:
    columns, _ = infer_column_types([read_table(path)])
    return Encoder.fit_typed_columns(columns, Encoding()).transform(columns)


def _encode_with_sklearn(path: Path) -> np.ndarray:
    return make_column_transformer(
        (SimpleImputer(strategy="median", add_indicator=True), NUMERIC_COLUMNS),
        (OneHotEncoder(min_frequency=5, sparse_output=False), CATEGORICAL_COLUMNS),
    ).fit_transform(pd.read_csv(path, engine="pyarrow"))
