"""The saved model: a featurizer and a calibrated classifier."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from pusift.core.matrix import Array, Matrix, is_sparse
from pusift.find.explain import extract_snippets, list_top_contributions
from pusift.find.serialization import load_object, save_object
from pusift.learn.sample import Rows
from pusift.split.featurizer import Featurizer, RecordNote

if TYPE_CHECKING:
    import pandas as pd

    from pusift.learn.auto.model import Classifier

NO_KNOWN_WORD = "no known word"
PROBABILITY_DECIMALS = 6


@dataclass(frozen=True, eq=False)
class FittedPipeline:
    """A model that `find` fitted. Obtain one from `load_model` or `find_positives`.

    Attributes
    ----------
    featurizer : Featurizer
        Maps documents or rows to features.
    classifier : Classifier
        Maps features to calibrated probabilities and decisions.
    warning : str
        Why the model may be unreliable. Empty if `find` gave no warning.
    """

    featurizer: Featurizer = field(metadata={"stored_as": "features"})
    classifier: Classifier
    warning: str = ""

    def save(self, directory: str | Path) -> None:
        """Write the model in the format that `load_model` reads.

        Parameters
        ----------
        directory : str or Path
            Created if it does not exist.
        """
        save_object(Path(directory), self)

    def predict(self, data: Any, *, explain: bool = False) -> pd.DataFrame:
        """Predict in-memory texts or rows.

        Parameters
        ----------
        data : list of str, Series, DataFrame or ndarray
            Texts for a text model, and rows for a table model.
        explain : bool, default=False
            Add a snippet and the top contributions for and against each prediction.

        Returns
        -------
        DataFrame
            `probability`, `positive` and `note`, on the index of `data` if it has one. A record
            that cannot be scored has the probability NaN, and its note gives the reason.
        """
        import pandas as pd

        index = data.index if isinstance(data, pd.Series | pd.DataFrame) else None
        records = self.featurizer.convert_records(data)
        X = self.featurizer.transform(records)
        predictions = pd.DataFrame(self.score_records(records, X, explain), index)
        return predictions.astype({"probability": float})

    def get_columns(self, explain: bool) -> list[str]:
        noun = self.featurizer.feature_noun
        explanation = ["snippet", noun, f"{noun}_against"] if explain else []
        return ["probability", "positive", *explanation, "note"]

    def score_records(
        self, records: Any, X: Matrix, explain: bool, skip_reasons: Mapping[int, str] | None = None
    ) -> dict[str, list[Any]]:
        rows = Rows(X)
        probabilities = self.classifier.probability(rows).round(PROBABILITY_DECIMALS)
        columns = [
            probabilities.tolist(),
            (self.classifier.decision(rows) > 0).astype(int).tolist(),
        ]
        if explain:
            named = self.featurizer.label_contributions(
                self.classifier.compute_contributions(rows), X
            )
            snippets = extract_snippets(self.featurizer.format_records(records))
            columns += [c.to_pylist() for c in (snippets, *list_top_contributions(*named))]
        columns.append(
            [NO_KNOWN_WORD if is_empty else "" for is_empty in find_empty_rows(X).tolist()]
        )
        result = dict(zip(self.get_columns(explain), columns, strict=True))
        skipped = {row: RecordNote(reason, False) for row, reason in (skip_reasons or {}).items()}
        for row, note in {**self.featurizer.list_notes(records), **skipped}.items():
            result["note"][row] = note.text
            if not note.is_scorable:
                result["probability"][row], result["positive"][row] = None, 0
        return result


def load_model(directory: str | Path) -> FittedPipeline:
    """Load a model that `find` saved. Loading runs no code from its files.

    Parameters
    ----------
    directory : str or Path
        The `model` directory in the output of `find`.

    Returns
    -------
    FittedPipeline

    Raises
    ------
    InputError
        If the model is missing or corrupt, or has a newer format version.
    """
    return load_object(Path(directory), FittedPipeline)


def find_empty_rows(X: Matrix) -> Array:
    return np.diff(X.indptr) == 0 if is_sparse(X) else np.zeros(len(X), bool)
