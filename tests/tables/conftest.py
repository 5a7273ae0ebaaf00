import numpy as np
import pandas as pd
import pytest


@pytest.fixture(autouse=True)
def working_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def frame():
    """40 rows with two numeric columns, a categorical column and a binary label."""
    rng = np.random.default_rng(0)
    return pd.DataFrame(
        {
            "size": rng.normal(size=40).round(6),
            "weight": rng.normal(size=40).round(6),
            "color": rng.choice(["red", "blue"], 40),
            "label": np.arange(40) % 2,
        }
    )
