"""The names that `pusift` exports, and the constructors of the estimators."""

import inspect
import re

import pytest

import pusift
from pusift.core.paths import ROOT
from pusift.learn.direct.methods import DIRECT_LEARNERS
from pusift.learn.methods import STEP_1, STEP_2

COMMON_DEFAULTS = {"features": "auto", "random_state": 0}
DIRECT_CLASS_NAMES = {
    "biased_svm": "BiasedSVM",
    "elkan_noto": "ElkanNoto",
    "elkan_noto_weighted": "WeightedElkanNoto",
    "bagging": "BaggingPU",
    "nnpu": "NNPU",
    "auto": "AutoPU",
}


@pytest.mark.parametrize("name", DIRECT_LEARNERS)
def test_direct_estimator_defaults_equal_the_settings_defaults(name):
    expected = DIRECT_LEARNERS[name].settings().model_dump() | COMMON_DEFAULTS
    assert getattr(pusift, DIRECT_CLASS_NAMES[name])().get_params() == expected


def test_two_step_has_a_parameter_for_every_setting_that_defaults_to_none():
    keys = [key for method in (STEP_1 | STEP_2).values() for key in method.settings.model_fields]
    expected = {"step1": "rocchio", "step2": "svmis"} | dict.fromkeys(keys) | COMMON_DEFAULTS
    assert pusift.TwoStep().get_params() == expected


@pytest.mark.parametrize("class_name", [*DIRECT_CLASS_NAMES.values(), "TwoStep", "TextVectorizer"])
def test_constructor_stores_and_documents_every_parameter(class_name):
    cls = getattr(pusift, class_name)
    parameters = {name: object() for name in inspect.signature(cls).parameters}
    assert cls(**parameters).get_params() == parameters
    documented = re.findall(r"^(\w*[^\W_]) : ", inspect.getdoc(cls), re.MULTILINE)
    assert documented == list(parameters)


def test_every_exported_name_resolves_and_is_in_the_library_page():
    page = (ROOT / "docs" / "library.md").read_text("utf-8")
    assert all(getattr(pusift, name) and name in page for name in pusift.__all__)
    documented = re.findall(r"\bpusift\.(\w+)[(,]", page) + re.findall(r"`(\w+Warning)`", page)
    assert {"NothingLearnedWarning", "AmbiguousFeaturesWarning"} <= set(documented)
    assert set(documented) <= set(pusift.__all__)
