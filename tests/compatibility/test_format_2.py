"""Models of format 2, which stores the kind of tokens. generate_format_2.py wrote the fixture."""

import json
from pathlib import Path

import pytest

from pusift import load_model
from pusift.errors import FormatVersionError
from pusift.find import serialization

MODEL_DIRECTORY = Path(__file__).parent / "format-2" / "text-auto"


def test_model_reproduces_stored_predictions():
    expected = json.loads((MODEL_DIRECTORY / "expected.json").read_bytes())
    predictions = load_model(MODEL_DIRECTORY).predict(expected["data"])
    assert list(predictions.probability) == pytest.approx(expected["probability"], abs=2e-6)
    assert list(predictions.positive) == [1, 0]


def test_empty_text_gets_no_probability():
    predictions = load_model(MODEL_DIRECTORY).predict(["", None, " \n", "N/A", "BRCA1"])
    assert list(predictions.probability.isna()) == [True] * 4 + [False]
    assert list(predictions.note[:4]) == ["empty"] * 4
    assert not predictions.positive[:4].any()


def test_reader_of_format_1_rejects_a_newly_saved_model(tmp_path, monkeypatch):
    serialization.save_object(tmp_path, load_model(MODEL_DIRECTORY))
    monkeypatch.setattr(serialization, "FORMAT_VERSION", 1)
    with pytest.raises(FormatVersionError) as caught:
        load_model(tmp_path)
    assert caught.value.value == 2
