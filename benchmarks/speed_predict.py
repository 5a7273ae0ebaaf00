"""Compare `pusift find` with the default study, and `pusift predict` with scikit-learn.

The default study downloads its corpus to downloads/ in the working directory. The scikit-learn
pipeline has the same features as pusift's model, and runs as this script:

    python speed_predict.py MODEL INPUT OUTPUT
"""

import pickle
import sys
import tempfile
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
from harness import Comparison, Cost, link_downloads, measure_command
from nltk.stem import PorterStemmer
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline, make_union
from sklearn.preprocessing import Normalizer

PUSIFT_COMMAND = [sys.executable, "-m", "pusift"]
STOP_LIST = Path(__file__).parents[1] / "resources/stopwords/english.txt"


def run_comparisons(data_directory: Path | None) -> Iterator[Comparison]:
    with tempfile.TemporaryDirectory() as directory_name:
        directory = Path(directory_name)
        write_documents(
            directory, {"p.csv": (500, 1), "u.csv": (10_000, 0.05), "new.csv": (100_000, 0.05)}
        )
        find_command = [*PUSIFT_COMMAND, "find", "--positive", "p.csv", "--unlabeled", "u.csv"]
        (directory / "letters.yaml").write_text("text: {tokens: letters}")  # as in the baseline
        find_command += ["--configfile", "letters.yaml"]
        measure_command([*find_command, "--output", "warm"], directory)  # Fill the JIT cache.
        cost = measure_command([*find_command, "--output", "found"], directory)
        study_cost = _measure_default_study(directory)
        yield Comparison("find, 500 + 10,000 documents", "the default study", cost, study_cost, 1)

        train_pipeline(directory)
        predict_command = [*PUSIFT_COMMAND, "predict", "found/model", "--output", "pusift.csv"]
        measure_command([*predict_command, "p.csv"], directory)
        cost = measure_command([*predict_command, "new.csv"], directory)
        baseline_command = [sys.executable, __file__, "pipeline.pickle", "new.csv", "baseline.csv"]
        baseline_cost = measure_command(baseline_command, directory)
        predictions, baseline_predictions = (
            pd.read_csv(directory / name)["positive"] for name in ("pusift.csv", "baseline.csv")
        )
        agreement = np.mean(predictions == baseline_predictions)
        workload = f"predict, 100,000 documents ({agreement:.1%} agree)"
        yield Comparison(workload, "scikit-learn pipeline", cost, baseline_cost, 3)


def _measure_default_study(directory: Path) -> Cost:
    """Return the cost of the second of two uncached runs: the first may download and compile."""
    for run_directory in directory / "first", directory / "second":
        run_directory.mkdir()
        link_downloads(run_directory)
        cost = measure_command([*PUSIFT_COMMAND, "run"], run_directory)
    return cost


def write_documents(directory: Path, file_specs: dict[str, tuple[int, float]]) -> None:
    """Write CSV files of documents with 200 Zipf-distributed words each.

    `file_specs` maps a file name to its row count and its fraction of positives (topic 0).
    """
    rng = np.random.default_rng(0)
    syllables = [consonant + vowel for consonant in "bcdfghklmnprstvw" for vowel in "aeiou"]
    parts = [*rng.choice(syllables, (3, 100_000)), rng.choice(["", "s", "ed", "ing"], 100_000)]
    words = np.array(list(map("".join, zip(*parts, strict=True))), object)
    cumulative_weights = np.cumsum(1 / np.arange(3, len(words) + 3))
    for name, (size, positive_fraction) in file_specs.items():
        ranks = np.searchsorted(
            cumulative_weights, cumulative_weights[-1] * rng.random((size, 200))
        )
        topics = np.where(rng.random(size) < positive_fraction, 0, rng.integers(1, 20, size))
        ranks[:, :20] = 1000 + 300 * topics[:, None] + rng.integers(400, size=(size, 20))
        texts = [" ".join(words[row]) for row in ranks]
        pd.DataFrame({"text": texts}).to_csv(directory / name, index_label="id")


def build_vectorizer(vocabulary: dict[str, int] | None = None) -> CountVectorizer:
    stop_words, stem = set(STOP_LIST.read_text().split()), cache(PorterStemmer().stem)
    tokenize = CountVectorizer(token_pattern=r"[^\W\d_]{2,}").build_analyzer()
    return CountVectorizer(
        analyzer=lambda text: [stem(word) for word in tokenize(text) if word not in stop_words],
        vocabulary=vocabulary,
        dtype=np.float32,
    )


def train_pipeline(directory: Path) -> None:
    p, u = (pd.read_csv(directory / name)["text"] for name in ("p.csv", "u.csv"))
    vectorizer = build_vectorizer()
    model = make_pipeline(
        TfidfTransformer(sublinear_tf=True),
        make_union("passthrough", make_pipeline(TruncatedSVD(100, random_state=0), Normalizer())),
        LogisticRegression(class_weight="balanced"),
    ).fit(vectorizer.fit_transform([*p, *u]), np.arange(len(p) + len(u)) < len(p))
    (directory / "pipeline.pickle").write_bytes(pickle.dumps((vectorizer.vocabulary_, model)))


def run_pipeline(model_path: str, input_path: str, output_path: str) -> None:
    vocabulary, model = pickle.loads(Path(model_path).read_bytes())
    vectorizer, results = build_vectorizer(vocabulary), []
    for batch in pd.read_csv(input_path, chunksize=10_000):
        probability = model.predict_proba(vectorizer.transform(batch["text"]))[:, 1]
        results.append(batch[["id"]].assign(probability=probability, positive=probability > 0.5))
    pd.concat(results).astype({"positive": int}).to_csv(output_path, index=False)


if __name__ == "__main__":
    run_pipeline(*sys.argv[1:])
