"""Count Madelon's 20 relevant features among each selector's top 20, given the true labels."""

import argparse
import tarfile
from pathlib import Path

import numpy as np

from pusift import FeatureSelector


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="a directory of public data sets")
    with tarfile.open(parser.parse_args().data / "madelon" / "madelon.tar.xz") as archive:
        X, y = (
            np.loadtxt(archive.extractfile(f"madelon/madelon_train.{extension}"))
            for extension in ("data", "labels")
        )
    # The files do not identify the relevant features, but only those correlate with another one.
    is_relevant = (np.abs(np.corrcoef(X.T)) > 0.5).sum(axis=0) > 1
    for method in "forest", "information_gain", "fisher", "lasso":
        is_selected = FeatureSelector(method, 20).fit(X, y).get_support()
        print(f"{method}: {(is_selected & is_relevant).sum()} of {is_relevant.sum()}")


if __name__ == "__main__":
    main()
