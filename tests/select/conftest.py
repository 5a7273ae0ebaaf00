import numpy as np
import pytest
from scipy import sparse
from sklearn.datasets import make_classification


@pytest.fixture(params=[2, 3], ids=["two classes", "three classes"])
def class_count(request):
    return request.param


@pytest.fixture
def count_data(class_count):
    """(X, y) of 240 documents and 30 terms, with Poisson rates that differ slightly by class."""
    rng = np.random.default_rng(0)
    y = rng.choice(class_count, 240, p=[0.7, 0.3] if class_count == 2 else [0.5, 0.3, 0.2])
    rates = np.geomspace(0.03, 2, 30) * rng.lognormal(0, 0.4, (class_count, 30))
    return sparse.csr_array(rng.poisson(rates[y]).astype(np.float32)), y


@pytest.fixture
def numeric_data(class_count):
    """(X, y) of 200 rows and 8 numeric features, each on a different scale."""
    X, y = make_classification(
        200, 8, n_informative=5, n_redundant=0, n_classes=class_count, random_state=1
    )
    return X * np.geomspace(0.1, 100, 8) + 5, y
