"""The composition of a step 1 method and a step 2 method."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from pusift.errors import NoSignalError
from pusift.learn.sample import LinearModel, Sample


def fit_two_step(
    step_1: Callable, settings_1: Any, step_2: Callable, settings_2: Any, sample: Sample, seed: int
) -> LinearModel:
    """Select RN with `step_1` and fit `step_2`. Learners with the same step 1 share its result."""
    is_reliable = sample.compute_once(step_1, settings_1, seed)
    if not is_reliable.any():
        raise NoSignalError("RN is empty: step 1 found no reliable negative")
    model = step_2(sample, is_reliable, settings_2)
    return replace(model, details={**model.details, "reliable_negatives": is_reliable})
