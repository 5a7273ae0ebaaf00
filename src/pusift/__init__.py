"""Positive-unlabeled (PU) learning.

Each public name is imported on first access, so that `import pusift` loads no numeric library.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pusift.estimators.base import NothingLearnedWarning as NothingLearnedWarning
    from pusift.estimators.direct import NNPU as NNPU
    from pusift.estimators.direct import AutoPU as AutoPU
    from pusift.estimators.direct import BaggingPU as BaggingPU
    from pusift.estimators.direct import BiasedSVM as BiasedSVM
    from pusift.estimators.direct import ElkanNoto as ElkanNoto
    from pusift.estimators.direct import WeightedElkanNoto as WeightedElkanNoto
    from pusift.estimators.inputs import AmbiguousFeaturesWarning as AmbiguousFeaturesWarning
    from pusift.estimators.scoring import lee_liu_score as lee_liu_score
    from pusift.estimators.scoring import lee_liu_scorer as lee_liu_scorer
    from pusift.estimators.selectors import FeatureExtractor as FeatureExtractor
    from pusift.estimators.selectors import FeatureSelector as FeatureSelector
    from pusift.estimators.text import TextVectorizer as TextVectorizer
    from pusift.estimators.two_step import TwoStep as TwoStep
    from pusift.find.library import find_positives as find_positives
    from pusift.find.pipeline import load_model as load_model

_DIRECT_ESTIMATORS = "AutoPU", "BaggingPU", "BiasedSVM", "ElkanNoto", "NNPU", "WeightedElkanNoto"
_MODULE_BY_NAME = {
    **dict.fromkeys(_DIRECT_ESTIMATORS, "pusift.estimators.direct"),
    **dict.fromkeys(["FeatureExtractor", "FeatureSelector"], "pusift.estimators.selectors"),
    **dict.fromkeys(["lee_liu_score", "lee_liu_scorer"], "pusift.estimators.scoring"),
    "AmbiguousFeaturesWarning": "pusift.estimators.inputs",
    "NothingLearnedWarning": "pusift.estimators.base",
    "TextVectorizer": "pusift.estimators.text",
    "TwoStep": "pusift.estimators.two_step",
    "find_positives": "pusift.find.library",
    "load_model": "pusift.find.pipeline",
}
__all__ = sorted(_MODULE_BY_NAME)


def __getattr__(name: str) -> Any:
    if name == "__version__":
        return import_module("importlib.metadata").version("pusift")
    if name not in _MODULE_BY_NAME:
        raise AttributeError(f"module 'pusift' has no attribute '{name}'")
    return getattr(import_module(_MODULE_BY_NAME[name]), name)


def __dir__() -> list[str]:
    return [*globals(), *__all__]
