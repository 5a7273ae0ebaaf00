"""Write the model in format-2/ from generated data. Never regenerate it with a later format."""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from generate_format_1 import SHARED_WORDS, record_predictions

import pusift

MODEL_DIRECTORY = Path(__file__).parent / "format-2" / "text-auto"
TOPIC_WORDS = ["BRCA1 H5N1 IL-6 p53", "BRCA2 H1N1 IL-10 p21"]


def generate_texts(topic_indices, rng):
    return [
        " ".join([*rng.choice(TOPIC_WORDS[index].split(), 4), *rng.choice(SHARED_WORDS.split(), 9)])
        for index in topic_indices
    ]


if __name__ == "__main__":
    rng = np.random.default_rng(0)
    with TemporaryDirectory() as name:
        positive, unlabeled, output = (Path(name, file) for file in ("p.csv", "u.csv", "found"))
        for path, topics in (positive, [0] * 40), (unlabeled, [0] * 30 + [1] * 90):
            pd.DataFrame({"text": generate_texts(topics, rng)}).to_csv(path, index=False)
        pusift.find_positives(str(positive), str(unlabeled), output=output, cores=1)
        shutil.copytree(output / "model", MODEL_DIRECTORY)
    record_predictions(MODEL_DIRECTORY, TOPIC_WORDS)
