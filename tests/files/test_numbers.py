import io

import numpy as np
import pyarrow as pa
import pytest
from numpy.testing import assert_array_equal

from pusift.errors import InvalidValueError
from pusift.files.numbers import to_numbers
from pusift.files.tables import read_table


def make_column(*values):
    return pa.table({"x": values}), "x"


@pytest.mark.parametrize(
    "values",
    [
        ("1234.5", "-2", ""),
        ("1,234.50", "−2", "NA"),
        ("1.234,5", "-2,0", "?"),
        ("1 234,5 €", "(2)", "#N/A"),
        (" $1'234.5", "2-", "null"),
        ("1,2345E+03", "-2", "NaN"),
        (1234.5, -2, None),
    ],
)
def test_to_numbers_parses_locale_formats(values):
    assert_array_equal(to_numbers(*make_column(*values)), [1234.5, -2, np.nan])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("x;y\n74,030;1", 74.03),
        ("x;y\n74.030;1,5", 74030),
        ('x,y\n"74,030",1.5', 74030),
        ("x;y\n74.030;1.5", 74.03),
        ("x,y\n74.030,1", 74.03),
    ],
)
def test_decimal_separator_is_detected_from_other_columns(text, expected):
    assert to_numbers(read_table(io.BytesIO(text.encode())), "x") == [expected]


@pytest.mark.parametrize(
    ("table", "row", "value"),
    [
        (pa.table({"x": ["74", "74,030"]}), 2, "74,030"),
        (read_table(io.BytesIO(b"x;y\n4.500;1")), 1, "4.500"),
        (read_table(io.BytesIO(b"id\tx\na\t510\nb\t1.173\nc\t799\nd\t640\n")), 2, "1.173"),
    ],
)
def test_ambiguous_decimal_separator_is_rejected(table, row, value):
    with pytest.raises(InvalidValueError) as caught:
        to_numbers(table, "x")
    assert (caught.value.row, caught.value.value, caught.value.setting) == (row, value, "decimal")
    assert "Set `decimal` to" in str(caught.value)


def test_decimal_argument_resolves_ambiguity():
    assert to_numbers(*make_column("74,030"), decimal=",") == [74.03]
    table = read_table(io.BytesIO(b"id\tx\na\t510\nb\t1.173\nc\t799\nd\t640\n"))
    assert to_numbers(table, "x", ",").tolist() == [510, 1173, 799, 640]


def test_mixed_decimal_separators_are_rejected():
    with pytest.raises(InvalidValueError) as caught:
        to_numbers(*make_column("1.5", "2.5", "1,5"))
    assert (caught.value.row, caught.value.value, caught.value.setting) == (3, "1,5", None)
