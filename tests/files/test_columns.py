import pyarrow as pa
import pytest

from pusift.errors import ColumnError
from pusift.files.columns import find_column, to_labels
from pusift.files.identifiers import canonicalize_identifiers

TABLE = pa.table({"Doc ID": [1], "Body": [1], "Content": [1], "2": [1]})


def convert_labels(*values):
    return to_labels(pa.table({"x": values}), "x").to_pylist()


def test_find_column_accepts_name_position_or_default():
    for key, expected in [("doc_id", "Doc ID"), (2, "Body"), ("2", "2"), ("-2", "Content")]:
        assert find_column(TABLE, key, setting="text") == expected
    assert find_column(TABLE, None, ["text", "body"], setting="text") == "Body"
    assert find_column(TABLE, None, ["label"], setting="label", required=False) is None


def test_find_column_rejects_ambiguous_defaults():
    with pytest.raises(ColumnError, match=r"\(Body, Content\)") as caught:
        find_column(TABLE, None, ["body", "content"], setting="text")
    assert caught.value.setting == "text"


def test_find_column_rejects_missing_key_even_if_not_required():
    with pytest.raises(ColumnError) as caught:
        find_column(TABLE, "words", setting="id", required=False)
    assert (caught.value.column, caught.value.setting) == ("words", "id")
    assert caught.value.expected.endswith("Doc ID, Body, Content, 2")


def test_to_labels_is_independent_of_data_type():
    for values in [(1, -1), (1.0, -1.0), (" 1", "-1.0"), ("+1", "-1.0000000e+00"), ("1,0", "-1")]:
        assert convert_labels(*values) == ["1", "-1"]
    unchanged = ["007", "1.10", "12e3", "NA", "9007199254740993"]
    assert convert_labels(*unchanged, "TRUE", "") == [*unchanged, "true", None]
    assert convert_labels([1, 2], None) == [["1", "2"], []]


def test_canonicalize_identifiers_merges_variants_but_not_mixed_case_keys():
    identifiers = ["c22", "C22", "C22", "122", "00122", None, "aXb7Q", "aXb7q", "0", "ann", "Ann"]
    expected = [*["C22"] * 3, "00122", "00122", None, "aXb7Q", "aXb7q", "0", "Ann", "Ann"]
    assert canonicalize_identifiers(pa.array(identifiers)).to_pylist() == expected
