import numpy as np
import pytest
from scipy import sparse

from pusift.core.matrix import to_count_matrix
from pusift.core.sparse import take_columns


@pytest.mark.parametrize("column_count", [1, 7, 40])
@pytest.mark.parametrize("density", [0, 0.05, 1])
def test_take_columns_matches_numpy_indexing(column_count, density):
    rng = np.random.default_rng(column_count)
    X = to_count_matrix(sparse.random_array((30, 40), density=density, rng=rng))
    columns = rng.permutation(40)[:column_count]
    result = take_columns(X, columns)
    result.check_format()
    np.testing.assert_array_equal(result.toarray(), X.toarray()[:, columns])
