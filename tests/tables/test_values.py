from dataclasses import replace
from pathlib import Path

import numpy as np
import pyarrow as pa
import pytest

from pusift.files.inferences import collect_inferences
from pusift.tables.encode import Encoder
from pusift.tables.featurizer import TableFeaturizer
from pusift.tables.plan import list_table_files
from pusift.tables.read import read_table_dataset
from pusift.tables.settings import TableDataset
from pusift.tables.type_inference import infer_column_types

IDS = ["+4412", "4412", "007", "1.10", "1.0", "1e5", "TRUE", "NA", "12345678901234567890", "-5a"]
SPELLINGS = [("yes", "no"), ("Y", "N"), ("y", "n"), ("TRUE", "FALSE"), ("T", "F"), ("1", "0")]
SPELLINGS += [(True, False), (1.0, 0.0)]
RNG = np.random.default_rng(0)
DAYS = RNG.integers(44_900, 45_500, 300)


def read_outputs(path, **settings):
    dataset = TableDataset(kind="table", labeled=path, **settings)
    return read_table_dataset(dataset, {"labeled": list_table_files(dataset.labeled)})


def test_ids_stay_as_typed(frame):
    frame[: len(IDS)].assign(id=IDS).to_csv("a.csv", index=False)
    assert read_outputs("a.csv")["rows.parquet"]["id"].to_pylist() == IDS
    featurizer = TableFeaturizer(Encoder.fit(pa.table(frame)))
    assert next(featurizer.read_batches([{"path": "a.csv"}])).ids == IDS


def test_workbook_ids_have_no_decimal_point(frame):
    frame[:3].assign(id=[7, 1.5, 123456789012345]).to_excel("a.xlsx", index=False)
    ids = read_outputs("a.xlsx")["rows.parquet"]["id"].to_pylist()
    assert ids == ["7", "1.5", "123456789012345"]


def test_label_file_joins_on_typed_id_before_equivalent_id():
    Path("a.csv").write_text("id,x\n+1,0.5\n1,0.7\n2.0,0.2\n")
    Path("b.csv").write_text("id,label\n1,a\n+1,b\n2,c\n")
    rows = read_outputs({"path": "a.csv", "labels": "b.csv"})["rows.parquet"]
    assert rows["labels"].to_pylist() == [["b"], ["a"], ["c"]]


@pytest.mark.parametrize("first", SPELLINGS)
@pytest.mark.parametrize("second", SPELLINGS)
def test_yes_no_spellings_match_across_files_and_at_prediction(first, second):
    tables = [pa.table({"member": first * 100}), pa.table({"member": second})]
    values = infer_column_types(tables)[0]["member"].to_pylist()
    assert values[-2:] == values[:2]
    assert values[0] != values[1]
    encoder = Encoder.fit(tables[0])
    for version in encoder, replace(encoder, seen_categories={}):  # the second as in format 1
        assert version.transform(tables[1]).tolist() == [[1], [0]]
        assert not version.list_unseen_categories(tables[1])


@pytest.mark.parametrize("codes", [["n", "f", "y"], ["Y", "N", "1", "2"]])
def test_other_codes_are_not_merged(codes):
    assert infer_column_types([pa.table({"x": codes})])[0]["x"].to_pylist() == codes


def test_format_1_encoder_keeps_its_own_spellings_distinct():
    encoder = Encoder.fit(pa.table({"x": list("abcd") * 5}))
    encoder = replace(encoder, categories=[["N", "Y", "no", "yes"]], seen_categories={})
    assert np.array_equal(encoder.transform(pa.table({"x": ["N", "Y", "no", "yes"]})), np.eye(4))


def test_unseen_category_gets_note_but_rare_category_does_not():
    train = pa.table({"town": ["Aix", "Bonn"] * 9 + ["Cork", "Aix"], "sex": ["F", "M"] * 10})
    new = pa.table({"town": ["AIX", "Cork", "Oslo", "Oslo"], "sex": ["F", "M", "F", "X"]})
    notes = TableFeaturizer(Encoder.fit(train)).list_notes(new)
    assert notes == {
        2: ("unseen category in town", True),
        3: ("unseen category in town, sex", True),
    }


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("signup_date", DAYS),
        ("visit", DAYS),
        ("DateOfBirth", DAYS - 20_000),
        ("Bestelldatum", DAYS + 0.25),
        ("time", DAYS + 0.25),
        ("closed", np.where(DAYS % 3, DAYS, 0)),
        ("x", (DAYS - 25_569) * 86_400 + 17),
        ("timestamp_ms", (DAYS - 25_569) * 86_400_000),
        ("x", 20_230_000.0 + (DAYS % 12 + 1) * 100 + DAYS % 28 + 1),
    ],
)
def test_numeric_times_are_excluded_unless_forced(name, values):
    table = pa.table({name: values, "size": np.sin(DAYS)})
    assert infer_column_types([table])[0].column_names == ["size"]
    assert infer_column_types([table], numeric=[name])[0].column_names == [name, "size"]


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("salary", DAYS),
        ("AnnualIncome", DAYS),
        ("sales_to_date", DAYS),
        ("response_time_ms", DAYS),
        ("candidate_score", DAYS),
        ("x", RNG.normal(45_000, 3000, 300).round()),
        ("x", DAYS + 0.37),
        ("x", DAYS.round(-1)),
        ("days_since_start_date", DAYS - 44_000),
    ],
)
def test_measurements_near_serial_dates_are_features(name, values):
    assert infer_column_types([pa.table({name: values})])[0].column_names == [name]


def test_column_is_excluded_if_only_a_later_file_has_dates():
    tables = [pa.table({"x": [x], "size": [0.5]}) for x in ("45000", "2023-03-15")]
    assert infer_column_types(tables)[0].column_names == ["size"]


def test_inferences_are_recorded_and_overridden():
    Path("a.csv").write_text(
        "id;class;set;price;member;user_id\n"
        "a;1;train;1,5;Y;u\nb;0;test;2,5;no;v\nc;1;train;1,5;yes;w\n"
    )

    def list_decisions(**settings):
        with collect_inferences() as inferences:
            read_outputs({"path": "a.csv", "separator": ";"}, **settings)
        return {inference.decision for inference in inferences}

    assert list_decisions(duplicates="merge") == {
        "label from 'class'",
        "part from 'set'",
        "decimal separator ','",
        "merged spellings in column 'member'",
        "excluded column 'user_id'",
        "merged duplicates",
    }
    overrides = {"label": "class", "part": "set", "decimal": ",", "categorical": "user_id"}
    assert not list_decisions(**overrides, duplicates="keep", encoding={"merge_spellings": False})


def test_plain_table_has_no_inferences(frame):
    frame.to_csv("a.csv", index=False)
    with collect_inferences() as inferences:
        read_outputs("a.csv")
    assert not inferences
