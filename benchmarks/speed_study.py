"""Compare the full study with plain_study.py, on the same files, tasks and cores.

Missing named corpora are downloaded to downloads/ in the working directory.
"""

import shutil
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import pandas as pd
import plain_study
import yaml
from agreement import STOP_LIST, compute_mean_differences, write_members
from harness import Comparison, Cost, link_downloads, measure_command, measure_function

from pusift.core.matrix import to_count_matrix
from pusift.evaluate.cells import score_learners
from pusift.learn.build import build_learner
from pusift.learn.methods import COMBINATIONS
from pusift.split.task import GroundTruth

RUN_COMMAND = [sys.executable, "-m", "pusift", "run", "--configfile", "study.yaml"]

# One newsgroup is too small for the paper's sizes, so this topic is the union of two.
PAPER_SIZE_TOPICS = {"20newsgroups": [["sci.med", "sci.space"]]}
DEFAULT_TOPICS = {"20newsgroups": ["sci.med"]}
EIGHT_TOPICS = {
    "20newsgroups": [
        "comp.graphics",
        "misc.forsale",
        "rec.autos",
        "sci.crypt",
        "talk.politics.guns",
    ],
    "reuters-r8": ["acq", "crude", "earn"],
}


def run_comparisons(data_directory: Path | None) -> Iterator[Comparison]:
    for workload, topics, goal in [
        ("Study, one topic at the paper's sizes", PAPER_SIZE_TOPICS, 3),
        ("Study, the default", DEFAULT_TOPICS, 3),
        ("Study, 8 topics of two corpora", EIGHT_TOPICS, 5),
    ]:
        with tempfile.TemporaryDirectory() as directory_name:
            directory = Path(directory_name)
            _write_inputs(directory, topics)
            cost = measure_command(RUN_COMMAND, directory)
            paths = [directory / "corpus.csv", write_members(directory), STOP_LIST]
            script_cost = measure_command([sys.executable, plain_study.__file__, *paths], directory)
            differences = compute_mean_differences(
                pd.read_parquet(directory / "results/scores.parquet"),
                pd.read_csv(directory / "scores.csv"),
            )
            script_name = f"plain script (F1 within {differences.max():.3f})"
            yield Comparison(workload, script_name, cost, script_cost, goal)

            # The script does not do the second fit, which estimates scores without test labels.
            for cache_name in "results", ".snakemake":
                shutil.rmtree(directory / cache_name)
            cost = measure_command([*RUN_COMMAND, "--config", "estimates=false"], directory)
            yield Comparison(
                f"{workload}, `estimates: false`", script_name, cost, script_cost, goal
            )
            if topics is PAPER_SIZE_TOPICS:
                yield Comparison("480 cells, one core", "scikit-learn", *_measure_cells(paths), 10)


def _write_inputs(directory: Path, topics: dict[str, list]) -> None:
    """Write one CSV file per corpus for pusift, and their concatenation for the script."""
    link_downloads(directory)
    _write_study(directory, {name: {"labeled": {"corpus": name}} for name in topics})
    measure_command([*RUN_COMMAND, "--", "documents"], directory)
    corpora = []
    for name in topics:
        shard_paths = sorted(directory.glob(f"results/datasets/{name}/shards/*/documents.parquet"))
        documents = pd.concat(map(pd.read_parquet, shard_paths))
        corpus = documents.assign(id=name + documents.id, label=documents.labels.str[0])
        corpora.append(corpus[["id", "text", "label"]])
        corpora[-1].to_csv(directory / f"{name}.csv", index=False)
    pd.concat(corpora).to_csv(directory / "corpus.csv", index=False)
    (directory / "results").rename(directory / "conversion")
    datasets = {name: {"labeled": f"{name}.csv", "topics": topics[name]} for name in topics}
    _write_study(directory, datasets)


def _write_study(directory: Path, datasets: dict) -> None:
    study = {"datasets": datasets, "text": {"tokens": "letters"}}
    (directory / "study.yaml").write_text(yaml.safe_dump(study))


def _measure_cells(paths: list[Path]) -> tuple[Cost, Cost]:
    """Return pusift's and the script's cost of scoring fifteen learners on each feature set."""
    X, members = plain_study.load_inputs(*paths)
    feature_sets = list(plain_study.iter_feature_sets(X, members, plain_study.SIZES))
    learners = list(map(build_learner, COMBINATIONS))

    def run_pusift() -> None:
        for arguments in feature_sets:
            X_train, X_test = to_count_matrix(arguments["X"]), to_count_matrix(arguments["X_test"])
            is_labeled, truth = arguments["is_labeled"], GroundTruth(arguments["y_test"])
            list(score_learners(learners, X_train, is_labeled, X_test, truth, seed=0))

    def run_baseline() -> None:
        for arguments in feature_sets:
            plain_study.score_cells(**arguments)

    return measure_function(run_pusift, 2), measure_function(run_baseline, 1)
