"""Construction of a learner from its name and settings."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from pusift.learn.methods import get_learner_methods
from pusift.learn.sample import Learner
from pusift.learn.two_step.combination import fit_two_step


def build_learner(name: str, settings: Mapping[str, Mapping[str, Any]] | None = None) -> Learner:
    """Return a function that fits the learner `name`.

    Parameters
    ----------
    name : str
        A direct learner such as "auto", or a two-step learner such as "rocchio+svmis". A plug-in
        is named as "module:function".
    settings : mapping, optional
        The settings of each method by its name, as in a study file. Omitted settings have their
        defaults.

    Returns
    -------
    callable
        ``learner(sample, seed)``, which returns a model. ``model.decision(rows)`` is greater than
        0 for a predicted positive. The learner raises `CannotFit` if it cannot be fitted.

    Raises
    ------
    ConfigurationError
        If `name` is unknown.
    pydantic.ValidationError
        If a setting is invalid.

    Examples
    --------
    >>> learner = build_learner("spy+em", {"spy": {"share": 0.1}})
    """
    (function, method_settings), *step_2 = (
        (method.load_function(), method.settings.model_validate((settings or {}).get(key, {})))
        for key, method in get_learner_methods(name).items()
    )
    if step_2:
        return partial(fit_two_step, function, method_settings, *step_2[0])
    return lambda sample, seed: function(sample, method_settings, seed)
