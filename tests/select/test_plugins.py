"""Validation of the result of a plug-in selector."""

import numpy as np
import pyarrow as pa
import pytest

from pusift.core.method import Method
from pusift.errors import ConfigurationError
from pusift.select.stored import load_selection, save_ranking
from pusift.select.training import Ranking, TrainingSet, fit_selector

TRAINING = TrainingSet(np.eye(3), np.array([1, 0, 0]), list("abc"), [2])
METHOD = Method("", f"{__name__}:get_result")


def get_result(training, result, seed):
    """Act as a plug-in that returns its `settings` argument."""
    return result


def fit_ranking(order):
    return fit_selector(METHOD, TRAINING, Ranking(np.array(order), np.ones(len(order))), 0)


@pytest.mark.parametrize("order", [[], [2, 0], [1.0]])
def test_ranking_may_omit_columns(order, tmp_path):
    save_ranking(tmp_path / "ranking", fit_ranking(order), pa.chunked_array([TRAINING.names]))
    assert load_selection(tmp_path / "ranking").order.tolist() == order


@pytest.mark.parametrize("order", [[0, 0], [3], [-1]])
def test_duplicate_or_out_of_range_column_is_rejected(order):
    with pytest.raises(ConfigurationError, match="0 to 2") as error:
        fit_ranking(order)
    assert error.value.value == METHOD.target


def test_scores_of_wrong_shape_are_rejected():
    with pytest.raises(ConfigurationError, match=r"\(2,\)") as error:
        fit_selector(METHOD, TRAINING, np.ones(2), 0)
    assert error.value.value == METHOD.target
