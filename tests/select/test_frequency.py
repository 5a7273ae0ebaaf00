import numpy as np
import pytest
from scipy import sparse

from pusift.estimators.selectors import FeatureSelector
from pusift.select.training import Ranking, TrainingSet
from pusift.select.vocabulary import Vocabulary

# Eight documents and four terms, which occur in all documents, in one, in half, and in none.
COUNTS = np.array(
    [
        [1, 1, 1, 1, 1, 1, 1, 1],
        [9, 0, 0, 0, 0, 0, 0, 0],
        [2, 3, 1, 1, 0, 0, 0, 0],
        [0, 0, 0, 0, 0, 0, 0, 0],
    ],
    np.float32,
).T


@pytest.mark.parametrize("convert", [sparse.csr_array, np.asarray])
def test_vocabulary_counts_occurrences_in_sparse_and_dense_input(convert):
    vocabulary = Vocabulary.count(convert(COUNTS))
    assert vocabulary.cf.tolist() == [8, 9, 7, 0]
    assert vocabulary.df.tolist() == [8, 1, 4, 0]
    assert vocabulary.n0.tolist() == [0, 7, 4, 8]
    assert vocabulary.n1.tolist() == [8, 0, 2, 0]
    assert vocabulary.n2.tolist() == [0, 1, 2, 0]


@pytest.mark.parametrize(
    ("method", "settings", "expected"),
    [
        ("cf", {}, [8, 9, 7, 0]),
        ("df", {}, [8, 1, 4, 0]),
        ("cf_idf", {}, [8 * 0, 9 * 3, 7 * 1, 0]),
        ("tf_df", {}, [0, 10 * 7, 4 * 2 + 10 * (4 * 2 + 2 * 2), 0]),
        ("tf_df", {"c": 1}, [0, 7, 20, 0]),
    ],
)
def test_frequency_filters_match_definitions(method, settings, expected):
    selector = FeatureSelector(method, 1, settings=settings).fit(sparse.csr_array(COUNTS))
    assert selector.scores_.tolist() == expected
    assert selector.get_support(indices=True).tolist() == [np.argmax(expected)]


def test_ties_depend_on_names_and_not_on_column_order():
    def rank_names(names):
        training = TrainingSet(np.ones((2, len(names))), np.arange(2), names)
        return [names[c] for c in Ranking.from_scores(np.ones(len(names)), training).order]

    names = list("abcdefghij")
    assert rank_names(names) == rank_names(names[::-1]) != names
