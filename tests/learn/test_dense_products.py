import numpy as np
import pytest
from scipy import sparse

from pusift.learn.auto.dense_products import multiply_dense, multiply_row_pairs, multiply_sparse


@pytest.mark.parametrize("column_count", [0, 1, 37])
def test_products_match_numpy(column_count):
    rng = np.random.default_rng(column_count)
    X = sparse.random_array((20, 30), density=0.1, format="csr", rng=rng)
    A, B = rng.normal(size=(20, column_count)), rng.normal(size=(30, column_count))
    np.testing.assert_allclose(multiply_sparse(X, B), X.toarray() @ B)
    np.testing.assert_allclose(multiply_sparse(X, A, transpose=True), X.toarray().T @ A)
    np.testing.assert_allclose(multiply_dense(X.toarray(), B), X.toarray() @ B)
    rows, columns = X.nonzero()
    np.testing.assert_allclose(multiply_row_pairs(A, rows, B, columns), (A @ B.T)[rows, columns])


@pytest.mark.parametrize(("transpose", "expected"), [(False, 3), (True, 2)])
def test_multiply_sparse_rejects_mismatched_shapes(transpose, expected):
    with pytest.raises(ValueError, match=f"{expected} rows, got 4"):
        multiply_sparse(sparse.csr_array((2, 3)), np.ones((4, 2)), transpose)
