"""Write machines.csv: synthetic sensor readings, of which about a third precede a failure."""

from pathlib import Path

import numpy as np
import pandas as pd

ROW_COUNT = 800
rng = np.random.default_rng(0)
is_failed = rng.random(ROW_COUNT) < 0.3
machines = pd.DataFrame(
    {
        "id": [f"m{index:03}" for index in range(ROW_COUNT)],
        "temperature": rng.normal(60 + 11 * is_failed, 5).round(1),
        "vibration": rng.lognormal(1.3 * is_failed, 0.6).round(2),
        "pressure": np.where(
            rng.random(ROW_COUNT) < 0.1, np.nan, rng.normal(5 - 0.5 * is_failed, 0.5).round(2)
        ),
        "humidity": rng.integers(30, 70, ROW_COUNT),
        "oil": np.where(rng.random(ROW_COUNT) < 0.15 + 0.5 * is_failed, "dark", "clear"),
        "maker": rng.choice(list("ABCDEF"), ROW_COUNT, p=[0.5, 0.3, 0.19, 0.004, 0.003, 0.003]),
        "status": np.where(is_failed, "failed", "sound"),
    }
)
machines.to_csv(Path(__file__).with_name("machines.csv"), index=False)
