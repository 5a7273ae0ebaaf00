"""Write transactions.csv: synthetic card transactions, with ten days of fraud on each card."""

from pathlib import Path

import numpy as np
import pandas as pd

DAY_COUNT = 90
CATEGORY_SCALES = {"groceries": 1.0, "fuel": 1.4, "coffee": 0.5}


def generate_transactions(card_count: int = 40, seed: int = 0) -> pd.DataFrame:
    rng = np.random.default_rng(seed)
    frames = []
    for card in range(card_count):
        row_count = rng.integers(DAY_COUNT, 2 * DAY_COUNT)
        days = np.sort(rng.uniform(0, DAY_COUNT, row_count))
        categories = rng.choice(list(CATEGORY_SCALES), row_count)
        means = rng.uniform(10, 90) * np.array([CATEGORY_SCALES[name] for name in categories])
        theft_day = rng.uniform(5, DAY_COUNT - 10)
        is_fraud = (theft_day < days) & (days < theft_day + 10) & (rng.random(row_count) < 0.35)
        amounts = means * rng.gamma(8, 1 / 8, row_count) * np.where(is_fraud, 4, 1)
        times = pd.Timestamp("2024-01-01") + pd.to_timedelta(days, "D").round("min")
        columns = {"card": f"C{card:02}", "when": times, "category": categories}
        frames.append(pd.DataFrame(columns | {"amount": amounts.round(2), "fraud": is_fraud * 1}))
    return pd.concat(frames).sort_values("when", kind="stable", ignore_index=True)


if __name__ == "__main__":
    path = Path(__file__).with_name("transactions.csv")
    generate_transactions().to_csv(path, index=False, date_format="%Y-%m-%d %H:%M")
