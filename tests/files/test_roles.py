import pyarrow as pa
import pytest

from pusift.errors import ColumnError
from pusift.files.roles import find_role_column, parse_partition, require_role_column


def make_table(*columns):
    return pa.table({column: [1] for column in columns})


def test_default_names_depend_on_kind():
    table = make_table("size", "Category")
    assert find_role_column(table, "text", "label") == "Category"
    assert find_role_column(table, "table", "label") is None
    with pytest.raises(ColumnError) as caught:
        require_role_column(table, "table", "label")
    assert caught.value.setting == "label"


def test_earlier_default_names_take_precedence():
    assert find_role_column(make_table("name", "URL"), "text", "id") == "URL"
    assert find_role_column(make_table("name", "URL", "Doc ID"), "text", "id") == "Doc ID"


def test_role_without_default_names_finds_only_requested_column():
    table = make_table("group", "site")
    assert find_role_column(table, "table", "group") is None
    assert find_role_column(table, "table", "group", "Site") == "site"


@pytest.mark.parametrize(
    ("name", "expected", "expected_if_strict"),
    [
        ("Training", "train", "train"),
        ("TEST", "test", "test"),
        *((name, "train", "train") for name in ("validation", "valid", "val", "dev")),
        ("20news-bydate-test", "test", None),
        ("GunPoint_TRAIN.ts", "train", None),
        ("test kit", "test", None),
        ("contest", None, None),
        ("device", None, None),
    ],
)
def test_parse_partition_matches_keyword_or_entire_name(name, expected, expected_if_strict):
    assert parse_partition(name) == expected
    assert parse_partition(name, strict=True) == expected_if_strict
