"""The registry of direct learners."""

from pusift.core.method import Method
from pusift.learn.direct.settings import (
    AutoSettings,
    BaggingSettings,
    BiasedSvmSettings,
    ElkanNotoSettings,
    NnpuSettings,
)

_DIRECT = "pusift.learn.direct"

DIRECT_LEARNERS = {
    "biased_svm": Method("Biased SVM", f"{_DIRECT}.biased_svm:fit_biased_svm", BiasedSvmSettings),
    "elkan_noto": Method("Elkan-Noto", f"{_DIRECT}.elkan_noto:fit_rescaled", ElkanNotoSettings),
    "elkan_noto_weighted": Method(
        "Weighted Elkan-Noto", f"{_DIRECT}.elkan_noto:fit_weighted", ElkanNotoSettings
    ),
    "bagging": Method("Bagging PU", f"{_DIRECT}.bagging:fit_bagging", BaggingSettings),
    "nnpu": Method("nnPU", f"{_DIRECT}.nnpu:fit_nnpu", NnpuSettings),
    "auto": Method("Auto", "pusift.learn.auto.fit:fit_auto", AutoSettings),
}
