from itertools import product
from types import SimpleNamespace

import numpy as np
import pyarrow as pa
import pytest

from pusift.evaluate.statistics.results import StudyDesign, build_results
from pusift.study.plan import Plan
from pusift.study.report.plan import describe_design
from pusift.study.schema import Study


def _simulate_study(get_overrides=lambda row: {}, **settings):
    """Return random scores for the study `settings`, without running the workflow.

    `get_overrides` maps a row of the score table to the values to replace, or to None to drop it.
    """
    plan = Plan(Study.model_validate(settings), list_topics=None)
    study, rng = plan.study, np.random.default_rng(0)
    tasks, scores = [], []
    for run in plan.list_tasks():
        is_estimated = run["split"] == "given"
        summary = {"positive": 50, "unlabeled": 500, "scale": 1.0, "estimated_share": 0.25}
        baselines = {"everything_positive": 0.3, "u_as_negative": 0.4, "all_labels": 0.9}
        ground_truth = baselines | {"hidden": 40}
        tasks.append(
            run | summary | (dict.fromkeys(ground_truth) if is_estimated else ground_truth)
        )
        for selector, size, learner in product(study.selectors, study.sizes, study.learners):
            tp, fp, fn = rng.integers(20, 60, 3).tolist()
            row = run | {"selector": selector, "learner": learner, "requested_sizes": str(size)}
            row |= {"size": 900 if size == "all" else size, "estimated": is_estimated, "note": ""}
            row |= {"tp": tp, "fp": fp, "fn": fn, "f1": 2 * tp / (2 * tp + fp + fn)}
            row |= {"rn_size": 300, "rn_purity": None if is_estimated else 0.99}
            row |= {"rounds": 2, "kept": "last"}
            for name in "precision", "recall", "estimated_f1", "lee_liu":
                row[name] = rng.random()
            if (overrides := get_overrides(row)) is not None:
                scores.append(row | overrides)
    scores, tasks = map(pa.Table.from_pylist, (scores, tasks))
    result_sets = build_results(scores, tasks, StudyDesign(**describe_design(plan)))
    return SimpleNamespace(scores=scores, tasks=tasks, result_sets=result_sets)


@pytest.fixture
def simulate_study():
    return _simulate_study
