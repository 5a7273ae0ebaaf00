"""Write bottles.csv: synthetic fill volumes, five per hour, with an upward drift after hour 24."""

from pathlib import Path

import numpy as np
import pandas as pd

hours = np.repeat(np.arange(1, 31), 5)
volumes = np.random.default_rng(1).normal(500.3 + 0.4 * np.maximum(hours - 24, 0), 1.1).round(1)
bottles = pd.DataFrame({"sample": hours, "ml": volumes})
bottles.to_csv(Path(__file__).with_name("bottles.csv"), index=False)
