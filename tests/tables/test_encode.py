import io
import json
from dataclasses import asdict

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.impute import SimpleImputer
from sklearn.preprocessing import MinMaxScaler, OneHotEncoder, StandardScaler

from pusift.errors import ColumnError, InvalidValueError
from pusift.files.tables import read_table
from pusift.tables.encode import Encoder
from pusift.tables.estimators import TableEncoder
from pusift.tables.settings import Encoding


def generate_customers(row_count=200, seed=0):
    """Return a frame with missing incomes, and rare towns that are specific to `seed`."""
    rng = np.random.default_rng(seed)
    towns = ["aix", "bonn", "cork", *(f"rare{seed}-{i}" for i in range(100))]
    is_missing = rng.random(row_count) < 0.1
    return pd.DataFrame(
        {
            "income": np.where(is_missing, np.nan, rng.lognormal(10, 1, row_count).round(2)),
            "age": rng.integers(18, 80, row_count),
            "town": rng.choice(towns, row_count, p=[0.3] * 3 + [0.001] * 100),
            "member": rng.random(row_count) < 0.5,
        }
    )


def test_encoding_matches_scikit_learn_imputer_and_one_hot_encoder():
    train, test = generate_customers(), generate_customers(seed=1)
    numeric = ["income", "age", "member"]
    imputer = SimpleImputer(strategy="median", add_indicator=True).fit(train[numeric])
    one_hot = OneHotEncoder(
        min_frequency=5, handle_unknown="infrequent_if_exist", sparse_output=False
    ).fit(train[["town"]])
    imputed = imputer.transform(test[numeric])[:, [0, 3, 1, 2]]
    expected = np.hstack([imputed, one_hot.transform(test[["town"]])])
    encoder = TableEncoder().fit(train)
    assert_allclose(encoder.transform(test), expected)
    assert " ".join(encoder.get_feature_names_out()) == (
        "income income=(missing) age member town=aix town=bonn town=cork town=(other)"
    )


@pytest.mark.parametrize(
    ("scale", "scaler"), [("standard", StandardScaler), ("range", MinMaxScaler)]
)
def test_scaling_is_fitted_to_training_rows(scale, scaler):
    train, test = generate_customers()[["age"]], generate_customers(seed=1)[["age"]] + 100
    actual = TableEncoder({"scale": scale}).fit(train).transform(test)
    assert_allclose(actual, scaler().fit(train).transform(test))


def test_deserialized_encoder_is_invariant_to_column_order_case_and_csv_dialect():
    customers = generate_customers()
    table = pa.table(customers)
    encoder = Encoder.fit(table, Encoding(box_cox="all", discretise=["AGE"], scale="standard"))
    restored = Encoder(**json.loads(json.dumps(asdict(encoder))))
    variant = customers.assign(town=customers["town"].str.title()).rename(columns=str.upper)
    content = variant.iloc[:, ::-1].to_csv(sep=";", decimal=",", na_rep="NA").encode("utf-16")
    actual = restored.transform(read_table(io.BytesIO(content)))
    assert_array_equal(actual, encoder.transform(table))
    with pytest.raises(ColumnError) as caught:
        restored.transform(table.drop_columns("age"))
    assert caught.value.column == "age"


def test_columns_that_can_leak_the_label_are_excluded():
    index = np.arange(200)
    leaking = {
        "customerId": index * 7919,
        "Unnamed: 0": index * 5,
        "nr": index % 120,
        "filtered": np.cumsum(1 + index % 4),
        "column_1": index * 7919 % 100_003,
        "shuffled": np.random.default_rng(0).permutation(index) + 1000,
        "name": [f"person {i}" for i in index],
        "seen": ["2024-01-01"] * 100 + ["2024-02-01"] * 100,
        "Label": index < 100,
    }
    features = {"paid": index * 3.5, "hour": index % 24, "grid": index % 7}
    encoder = Encoder.fit(pa.table(leaking | features))
    assert encoder.feature_names == list(features)
    assert len(encoder.exclusions) == len(leaking)


def test_high_cardinality_column_is_limited_to_most_categories():
    table = pa.table({"postcode": [f"z{i % 5000}" for i in range(50_000)]})
    assert Encoder.fit(table).transform(table).shape == (50_000, 51)


def test_non_numeric_value_in_numeric_column_is_rejected():
    with pytest.raises(InvalidValueError) as caught:
        Encoder.fit(pa.table({"x": ["1.5", "2"] * 10 + ["about 3"]}))
    assert (caught.value.row, caught.value.value) == (21, "about 3")
