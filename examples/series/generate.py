"""Write vibrations.csv: synthetic vibration series of unequal lengths, with missing steps."""

from pathlib import Path

import numpy as np
import pandas as pd


def generate_vibrations(machine_count: int = 150, seed: int = 0) -> pd.DataFrame:
    """Return noisy sinusoids in long layout. A worn machine adds a weak high-frequency one."""
    rng = np.random.default_rng(seed)
    frames = []
    for machine in range(machine_count):
        steps, is_worn = np.arange(rng.integers(48, 72)), machine % 3 == 0
        signal = rng.uniform(0.8, 1.2) * np.sin(steps * rng.uniform(0.2, 0.4) + rng.uniform(0, 6))
        levels = signal + is_worn * 0.3 * np.sin(2.2 * steps) + rng.normal(0, 0.2, len(steps))
        columns = {"machine": f"M{machine:03}", "step": steps, "level": levels.round(2)}
        frame = pd.DataFrame(columns | {"state": "worn" if is_worn else "sound"})
        frames.append(frame[rng.random(len(steps)) > 0.03])
    return pd.concat(frames)


if __name__ == "__main__":
    generate_vibrations().to_csv(Path(__file__).with_name("vibrations.csv"), index=False)
