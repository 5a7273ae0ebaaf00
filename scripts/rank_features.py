"""Compute one selector's ranking, or one extractor's components."""

from functools import partial
from typing import Any, Literal

from pusift.core.hashing import derive_seed
from pusift.core.matrix import Array
from pusift.core.settings import Settings
from pusift.core.storage import read_arrays, read_table
from pusift.errors import CannotFit
from pusift.runner.job import Job
from pusift.select.extract.cross_fitting import transform_out_of_fold
from pusift.select.methods import get_selector, normalize_sizes
from pusift.select.stored import save_components, save_failure, save_ranking
from pusift.select.training import Ranking, TrainingSet, fit_selector
from pusift.select.vocabulary import Vocabulary


class Parameters(Settings):
    settings: dict[str, Any]
    sizes: list[int | Literal["all"]]


def main(job: Job[Parameters]) -> None:
    method, output = get_selector(job.wildcards["selector"]), job.outputs["ranking"]
    train, vocabulary = read_arrays(job.get_input("train")), read_table(job.get_input("vocabulary"))
    sizes, terms = normalize_sizes(job.parameters.sizes), vocabulary["term"]
    y, kinds = train["labelled"].astype(int), train["column_kinds"]
    training = TrainingSet(train["X"], y, terms.to_pylist(), sizes, column_kinds=kinds)
    training.vocabulary = Vocabulary(*(vocabulary[c].to_numpy() for c in ("cf", "n0", "n1", "n2")))
    settings = method.settings.model_validate(job.parameters.settings)
    seed = derive_seed(job.wildcards["seed"], "select")
    fit = partial(fit_selector, method, settings=settings, seed=seed)
    try:
        result = fit(training)
        if isinstance(result, Ranking):
            save_ranking(output, result, terms)
            return
        test = read_arrays(job.get_input("test"))["X"]

        def compute_components(size: int | None) -> tuple[Array, Array]:
            if method.is_extractor and method.is_supervised:
                return transform_out_of_fold(fit, result, training, seed), result.transform(
                    test, size
                )
            return result.transform(training.X, size), result.transform(test, size)

        save_components(output, sizes, compute_components)
    except CannotFit as reason:
        save_failure(output, reason)
