"""Print the average precision on June of the Fraud Detection Handbook's simulated transactions.

P is 30% of the frauds of April and May, and U is all other rows of those months. The scenario
column is used only to break down the results.
"""

import argparse
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

import numpy as np
import pandas as pd
import yaml

from pusift.evaluate.metrics import compute_average_precision
from pusift.serial.panel.report import RANKINGS
from pusift.serial.panel.results import PanelResults

TRANSACTIONS_PATH = "fraud_handbook/transactions_2018-04_2018-06.parquet"
SCENARIOS_BY_COLUMN = {
    "Without 2": ["1", "3"],
    "Scenario 1": ["1"],
    "Scenario 2": ["2"],
    "Scenario 3": ["3"],
    "All": ["1", "2", "3"],
}


def build_study(transactions_path: Path, test_from: str, seed_count: int) -> dict:
    dataset = {
        "kind": "panel",
        "labeled": str(transactions_path),
        "entity": "CUSTOMER_ID",
        "time": "TX_DATETIME",
        "value": "TX_AMOUNT",
        "label": "TX_FRAUD",
        "fraud_type": "TX_FRAUD_SCENARIO",
        "test_from": test_from,
        "split": {"gamma": 0.3},
    }
    return {
        "datasets": {"cards": dataset},
        "selectors": ["variance"],
        "sizes": ["all"],
        "learners": ["bagging"],
        "settings": {"bagging": {"base": "trees", "bags": 40}},
        "seeds": list(range(seed_count)),
        "estimates": False,
    }


def run_study(directory: Path, study: dict) -> list[PanelResults]:
    """Run `study` in `directory`, and return the results of each seed."""
    (directory / "study.yaml").write_text(yaml.safe_dump(study))
    command = [sys.executable, "-m", "pusift", "run", "row_scores"]
    options = ["--configfile", "study.yaml", "--cores", "1", "--quiet", "rules", "progress"]
    subprocess.run([*command, *options], cwd=directory, stdout=sys.stderr, check=True)
    split_directory = directory / "results/tasks/cards/fraud/gamma=0.3"
    fold_directories = [split_directory / f"seed{seed}/full" for seed in study["seeds"]]
    return [PanelResults(directory / "results/datasets/cards", d) for d in fold_directories]


def print_table(results_by_seed: list[PanelResults]) -> None:
    average_precisions = defaultdict(list)
    for results in results_by_seed:
        is_fraud = results.truth.test
        fraud_types = results.details["type"].take(results.test).to_numpy()
        masks = [~is_fraud | np.isin(fraud_types, types) for types in SCENARIOS_BY_COLUMN.values()]
        for name, scores in results.rankings.items():
            row = [compute_average_precision(scores[mask], is_fraud[mask]) for mask in masks]
            average_precisions[name].append(row)
    print(f"| Ranking | {' | '.join(SCENARIOS_BY_COLUMN)} | Without 2, by seed |")
    print(f"| --- |{' ---: |' * (len(SCENARIOS_BY_COLUMN) + 1)}")
    for name, label in RANKINGS.items():
        values = np.array(average_precisions[name])
        means = " | ".join(f"{mean:.3f}" for mean in values.mean(axis=0))
        print(f"| {label} | {means} | {values[:, 0].min():.3f}–{values[:, 0].max():.3f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help=f"a directory that contains {TRANSACTIONS_PATH}")
    parser.add_argument("--seeds", type=int, default=3, help="number of random samples of P")
    parser.add_argument("--tune", action="store_true", help="exclude June and test on 18–31 May")
    options = parser.parse_args()
    transactions_path = options.data.resolve() / TRANSACTIONS_PATH
    with tempfile.TemporaryDirectory() as directory_name:
        directory = Path(directory_name)
        if options.tune:
            tuning_rows = pd.read_parquet(transactions_path).query("TX_DATETIME < '2018-06-01'")
            tuning_rows.to_parquet(transactions_path := directory / "april_may.parquet")
        test_from = "2018-05-18" if options.tune else "2018-06-01"
        print_table(run_study(directory, build_study(transactions_path, test_from, options.seeds)))


if __name__ == "__main__":
    main()
