"""Print each direct learner's ten-fold cross-validated F1 on Elkan and Noto's SwissProt records."""

import argparse
import io
import tarfile
from pathlib import Path

import numpy as np
from scipy import sparse
from sklearn.datasets import load_svmlight_files
from sklearn.metrics import f1_score
from sklearn.model_selection import StratifiedKFold

from pusift.learn.build import build_learner
from pusift.learn.direct.methods import DIRECT_LEARNERS
from pusift.learn.sample import Rows, Sample


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a directory of public data sets")
    with tarfile.open(parser.parse_args().data / "swissprot_tcdb/swissprot.tar.xz") as archive:
        files = [io.BytesIO(archive.extractfile(f"swissprot/{name}").read()) for name in "PQN"]
    matrices = load_svmlight_files(files, dtype=np.float32)[::2]
    X = sparse.csr_array(sparse.vstack(matrices))
    # In this data set, P is the labeled positives, Q the unlabeled positives and N the negatives.
    subsets = np.repeat(list("PQN"), [matrix.shape[0] for matrix in matrices])
    predictions = {name: np.zeros(len(subsets), bool) for name in DIRECT_LEARNERS}
    for train, test in StratifiedKFold(10, shuffle=True, random_state=0).split(X, subsets):
        X_fold = X[:, np.unique(X[train].indices)]
        sample, test_rows = Sample(X_fold[train], subsets[train] == "P"), Rows(X_fold[test])
        for name in DIRECT_LEARNERS:
            predictions[name][test] = build_learner(name)(sample, 0).decision(test_rows) > 0
    for name, predicted in predictions.items():
        print(f"{name:20} {f1_score(subsets != 'N', predicted):.4f}")


if __name__ == "__main__":
    main()
